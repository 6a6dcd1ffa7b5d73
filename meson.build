project(
  'awagc',
  'cpp',
  version: '0.2.0',
  meson_version: '>=1.0.0',
  default_options: ['buildtype=release', 'warning_level=2', 'b_ndebug=true', 'b_staticpic=false'],
)

cxx = meson.get_compiler('cpp')
assert(cxx.get_id() != 'gcc' or cxx.version().version_compare('>=16'), 'awagc needs GCC 16 or later; set CXX to one')
# Meson finds some of the libraries through it.
find_program('cmake', version: '>=4.4', native: true)
platform = {'linux': 'linux', 'darwin': 'macos'}[host_machine.system()]
root = include_directories('.')
add_project_arguments(
  # Meson 1.0's cpp_std option does not know this standard.
  '-std=c++23',
  '-DAWAGC_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow', '-Werror=switch', '-Wno-missing-field-initializers',
  # GCC warns wrongly in the date library's parser.
  cxx.get_supported_arguments('-Wno-maybe-uninitialized'),
  language: 'cpp',
)
# A libstdc++ that was built for an old C library, as conda-forge's is, times its waits by the wall clock. Setting that
# clock back would then hold up the schedule for as long.
if cxx.has_header_symbol('pthread.h', 'pthread_cond_clockwait')
  add_project_arguments('-D_GLIBCXX_USE_PTHREAD_COND_CLOCKWAIT=1', language: 'cpp')
endif

# The lowest versions are Debian 12's, the oldest that awagc is tested with.
system = {'include_type': 'system'}
threads = dependency('threads')
cli11 = dependency('CLI11', version: '>=2.1', kwargs: system)
fmt = dependency('fmt', version: '>=9.1', kwargs: system)
json = dependency('nlohmann_json', version: '>=3.11', kwargs: system)
libgit2 = dependency('libgit2', version: '>=1.5', kwargs: system)
robin_map = dependency('tsl-robin-map', version: '>=1.2', modules: 'tsl::robin_map', kwargs: system)
simdjson = dependency('simdjson', version: '>=3.0', kwargs: system)
spdlog = dependency('spdlog', version: '>=1.10', kwargs: system)
sqlite = dependency('sqlite3', version: '>=3.39', kwargs: system)
toml = dependency('tomlplusplus', version: '>=3.3', kwargs: system)

# Of these two only the headers are used.
headers = {'includes': true, 'compile_args': true}
date = dependency('date', version: '>=3.0', modules: 'date::date', kwargs: system).partial_dependency(kwargs: headers)
xxhash = dependency('libxxhash', version: '>=0.8', kwargs: system).partial_dependency(kwargs: headers)
# Not every system describes these two to pkg-config or CMake.
utfcpp = dependency('utf8cpp', version: '>=3.2', required: false, kwargs: system)
assert(utfcpp.found() or cxx.has_header('utf8.h'), 'Dependency "utf8cpp" 3.2 or later was not found')
asio = dependency('asio', version: '>=1.22', required: false, kwargs: system)
if not asio.found()
  asio_version = cxx.get_define('ASIO_VERSION', prefix: '#if __has_include(<asio/version.hpp>)\n#include <asio/version.hpp>\n#endif')
  assert(asio_version.version_compare('>=102200'), 'Dependency "asio" 1.22 or later was not found')
endif

subdir('base')
subdir('proto')
subdir('daemon')
subdir('client')

# Side by side here as when installed, since the client looks for the daemon beside itself.
awagcd = executable('awagcd', 'daemon/main.cpp', dependencies: [daemon, cli11], install: true)
# Loading shared libraries would take the client longer than a small plan does.
can_link_statically = get_option('b_sanitize') == 'none' and platform == 'linux' and cxx.links(
  '#include <string>\nint main(int count, char**) { return std::to_string(count).empty(); }',
  args: '-static',
  name: 'a static program',
)
awagc_client = executable(
  'awagc-client',
  'client/main.cpp', service_managers[platform],
  dependencies: client,
  link_args: get_option('static_client').require(can_link_statically).allowed() ? ['-static'] : [],
  install: true,
)

install_man('docs/man/awagc-client.1', 'docs/man/awagcd.1')
data = get_option('datadir')
install_subdir('docs', install_dir: data / 'doc/awagc', strip_directory: true, exclude_directories: 'man')
foreach editor : ['nvim', 'node']
  install_subdir('client/editors' / editor, install_dir: data / 'awagc')
endforeach
install_data(
  'client/completions/awagc-client.bash',
  install_dir: data / 'bash-completion/completions',
  rename: 'awagc-client',
)
install_data('client/completions/_awagc-client', install_dir: data / 'zsh/site-functions')
install_data('client/completions/awagc-client.fish', install_dir: data / 'fish/vendor_completions.d')

if get_option('systemd_units')
  unit_folder = 'lib/systemd/user'
  install_data('systemd/awagc.socket', install_dir: unit_folder)
  configure_file(
    input: 'systemd/awagc.service',
    output: 'awagc.service',
    command: ['sed', 's|%h/.local/bin|@0@|'.format(get_option('prefix') / get_option('bindir')), '@INPUT@'],
    capture: true,
    install_dir: unit_folder,
  )
endif

subdir('tests')

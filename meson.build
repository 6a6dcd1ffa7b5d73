project(
  'awagc',
  'cpp',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'b_ndebug=true', 'b_staticpic=false'],
)

cxx = meson.get_compiler('cpp')
add_project_arguments(
  '-DAWAGC_VERSION="@0@"'.format(meson.project_version()),
  # How Debian and Homebrew build the date library.
  '-DUSE_OS_TZDB=1', '-DONLY_C_LOCALE=1', '-DHAS_STRING_VIEW=1',
  '-Wshadow', '-Werror=switch', '-Wno-missing-field-initializers',
  language: 'cpp',
)

root = include_directories('.')
threads = dependency('threads')
json = dependency('nlohmann_json', include_type: 'system')

# GCC 12 warns wrongly in the date library's parser, and of literals added to strings.
add_project_arguments(cxx.get_supported_arguments('-Wno-maybe-uninitialized', '-Wno-restrict'), language: 'cpp')

subdir('proto')
subdir('daemon')
subdir('client')

# Side by side here as when installed, since the client looks for the daemon beside itself.
awagcd = executable('awagcd', 'daemon/main.cpp', dependencies: daemon, install: true)
# Loading shared libraries would take the client longer than a small plan does.
links_statically = get_option('b_sanitize') == 'none' and cxx.has_link_argument('-static')
awagc_client = executable(
  'awagc-client',
  'client/main.cpp',
  dependencies: client,
  link_args: links_statically ? ['-static'] : [],
  install: true,
)

install_man('docs/man/awagc-client.1', 'docs/man/awagcd.1')
data = get_option('datadir')
install_subdir('docs', install_dir: data / 'doc/awagc', strip_directory: true, exclude_directories: 'man')
install_subdir('client/editors', install_dir: data / 'awagc', strip_directory: true)
install_data(
  'client/completions/awagc-client.bash',
  install_dir: data / 'bash-completion/completions',
  rename: 'awagc-client',
)
install_data('client/completions/_awagc-client', install_dir: data / 'zsh/site-functions')
install_data('client/completions/awagc-client.fish', install_dir: data / 'fish/vendor_completions.d')

subdir('tests')

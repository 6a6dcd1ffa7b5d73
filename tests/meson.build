# Nothing here is built until `meson test` asks for it, so installing needs no test library.
doctest = dependency('doctest', version: '>=2.4', required: get_option('tests'), kwargs: system)
if not doctest.found()
  subdir_done()
endif
# Under Clang, doctest 2.4.9 includes a header that does nothing but warn that it is obsolete.
doctest = declare_dependency(dependencies: doctest, compile_args: '-Wno-cpp')

sources = files(
  'main.cpp',
  'daemon/enrolment_test.cpp', 'daemon/gc_test.cpp', 'daemon/os_test.cpp', 'daemon/policy_test.cpp',
  'daemon/selection_test.cpp', 'daemon/service_test.cpp', 'daemon/sweep_test.cpp', 'daemon/toy_type_test.cpp',
  'fuzz/readers_test.cpp',
  'proto/proto_test.cpp',
)
unit = executable(
  'unit',
  sources, 'fuzz/readers.cpp',
  cpp_args: '-DAWAGC_SOURCE="@0@"'.format(meson.project_source_root()),
  dependencies: [daemon, doctest],
  override_options: ['optimization=0'],
  build_by_default: false,
)
test('unit', unit, timeout: 600)

# Without RapidCheck this one test is reported as skipped.
rapidcheck = cxx.find_library('rapidcheck', required: get_option('tests').enabled())
# Meson's own Python is the system's, which need not be the first on the PATH.
python = import('python').find_installation(modules: ['pytest'], required: false)
if not python.found()
  python = find_program('python3')
endif
if rapidcheck.found()
  models = executable(
    'models',
    'main.cpp', 'daemon/model_test.cpp',
    # RapidCheck's templates use std::aligned_storage.
    cpp_args: '-Wno-deprecated-declarations',
    dependencies: [daemon, doctest, rapidcheck],
    override_options: ['optimization=0'],
    build_by_default: false,
  )
  test('models', models, env: {'RC_PARAMS': 'seed=1'}, timeout: 600)
else
  test('models', python, args: ['-c', 'print("RapidCheck was not found"); exit(77)'])
endif

helpers = []
if platform == 'linux'
  # It stands in for the C library, so it must not call into a sanitizer.
  helpers += shared_module(
    'preload',
    'faults/preload.cpp',
    cpp_args: '-fno-sanitize=all',
    link_args: '-fno-sanitize=all',
    build_by_default: false,
  )
  # The client as it is on macOS, for the tests of `service install` there.
  helpers += executable(
    'launchd-client',
    '../client/main.cpp', service_managers['macos'],
    dependencies: client,
    override_options: ['optimization=0'],
    build_by_default: false,
  )
endif
foreach folder : ['e2e', 'faults']
  test(
    folder,
    python,
    args: ['-B', '-m', 'pytest', folder, '--programs=' + meson.project_build_root()],
    workdir: meson.current_source_dir(),
    depends: [awagcd, awagc_client, helpers],
    # The end-to-end tests share the machine with the models, which use one core. The fault tests have it alone.
    is_parallel: folder == 'e2e',
    timeout: 1800,
  )
endforeach

if cxx.get_id() == 'clang' and platform == 'linux'
  executable(
    'fuzzer',
    'fuzz/fuzzer.cpp', 'fuzz/readers.cpp',
    dependencies: daemon,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endif

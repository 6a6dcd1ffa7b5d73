# Nothing here is built until `meson test` asks for it, so installing needs no test library.
rapidcheck = cxx.find_library('rapidcheck', required: false, disabler: true)
python = import('python').find_installation(required: false, disabler: true)

unit = executable(
  'unit',
  'main.cpp', 'proto/proto_test.cpp', 'daemon/gc_test.cpp', 'daemon/model_test.cpp', 'daemon/policy_test.cpp',
  'daemon/service_test.cpp', 'fuzz/readers.cpp', 'fuzz/readers_test.cpp',
  cpp_args: '-DAWAGC_SOURCE="@0@"'.format(meson.project_source_root()),
  dependencies: [daemon, rapidcheck],
  override_options: ['optimization=0'],
  build_by_default: false,
)
test('unit', unit, env: {'RC_PARAMS': 'seed=1'}, timeout: 600)

if host_machine.system() == 'linux'
  # It stands in for the C library, so it must not call into a sanitizer.
  preload = shared_module('preload', 'faults/preload.cpp', cpp_args: '-fno-sanitize=all', build_by_default: false)
  foreach folder : ['e2e', 'faults']
    test(
      folder,
      python,
      args: ['-B', '-m', 'pytest', folder, '--programs=' + meson.project_build_root()],
      workdir: meson.current_source_dir(),
      depends: [awagcd, awagc_client, preload],
      timeout: 1200,
    )
  endforeach
endif

if cxx.get_id() == 'clang'
  executable(
    'fuzzer',
    'fuzz/fuzzer.cpp', 'fuzz/readers.cpp',
    dependencies: daemon,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endif

project('parts', 'c', 'cpp')
release = configure_file(input: 'release.c.in', output: 'release.c',
                         configuration: {'RELEASE': 'v1'})
extras = static_library('extras', 'extras/offset.c', release)
scale = shared_library('scale', 'scale.c')
test('tester', executable('tester', 'tester.cpp', cpp_pch: 'pch/common.h',
                          link_with: [extras, scale], build_by_default: false))

python_tests = ['views']

# The collector is the same in a sanitized build.
if not is_sanitized
  python_tests += 'versions'
endif

foreach name : python_tests
  program = executable('python-' + name, name + '.c', 'pythons.c', dependencies: support)
  test('collect/python/' + name, program, kwargs: every_test)
endforeach

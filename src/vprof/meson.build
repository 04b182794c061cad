gui_sources = files(
  'application.c',
  'cell_view.c',
  'chart_view.c',
  'controls.c',
  'dialogs.c',
  'overview.c',
  'page.c',
  'row_model.c',
  'run.c',
  'run_view.c',
  'table_columns.c',
  'table_view.c',
  'widgets.c',
  'window.c',
)

gui_dependencies = [command, toolkit]

gui = declare_dependency(
  link_with: static_library('gui', gui_sources, resources, dependencies: gui_dependencies),
  dependencies: gui_dependencies,
)

vprof = executable('vprof', 'main.c', dependencies: gui, install: true)

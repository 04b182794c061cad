gui_sources = files(
  'application.c',
  'background.c',
  'bottom_bar.c',
  'cell_view.c',
  'chart_view.c',
  'chips.c',
  'context_menu.c',
  'controls.c',
  'dialogs.c',
  'exporting.c',
  'follower.c',
  'header.c',
  'history.c',
  'installation.c',
  'overview.c',
  'page.c',
  'page_stack.c',
  'page_state.c',
  'record_dialog.c',
  'record_plan.c',
  'recorder.c',
  'routine_panel.c',
  'row_model.c',
  'run.c',
  'run_loader.c',
  'run_view.c',
  'sidebar.c',
  'source_lookup.c',
  'source_pane.c',
  'source_text.c',
  'state.c',
  'table_columns.c',
  'table_view.c',
  'timeline_view.c',
  'welcome.c',
  'widgets.c',
  'window.c',
  'window_actions.c',
)

gui_dependencies = [command, toolkit]

gui = declare_dependency(
  link_with: static_library('gui', gui_sources, resources, dependencies: gui_dependencies),
  dependencies: gui_dependencies,
)

vprof = executable('vprof', 'main.c', dependencies: gui, install: true)

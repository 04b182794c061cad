<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/vprof/VProf">
    <file>bottom_bar.ui</file>
    <file>header.ui</file>
    <file>overview.ui</file>
    <file>page.ui</file>
    <file>playback.ui</file>
    <file>record_dialog.ui</file>
    <file>recorder.ui</file>
    <file>routine_panel.ui</file>
    <file>run_view.ui</file>
    <file>search_box.ui</file>
    <file>source_pane.ui</file>
    <file>style.css</file>
    <file>table_view.ui</file>
    <file>timeline_view.ui</file>
    <file>welcome.ui</file>
    <file>window.ui</file>
    <file alias="gtk/help-overlay.ui">shortcuts.ui</file>
    <file alias="icons/scalable/apps/org.vprof.VProf.svg">org.vprof.VProf.svg</file>
  </gresource>
</gresources>

<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/vprof/VProf">
    <file>overview.ui</file>
    <file>page.ui</file>
    <file>run_view.ui</file>
    <file>style.css</file>
    <file>table_view.ui</file>
    <file>window.ui</file>
    <file alias="gtk/help-overlay.ui">shortcuts.ui</file>
    <file alias="icons/scalable/apps/org.vprof.VProf.svg">org.vprof.VProf.svg</file>
  </gresource>
</gresources>

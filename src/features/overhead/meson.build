analysis_sources += files('overhead.c')

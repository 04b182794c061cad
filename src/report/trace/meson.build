report_sources += files(
  'chrome.c',
  'chrome_events.c',
  'chrome_lanes.c',
  'chrome_samples.c',
  'display.c',
  'json.c',
  'sddf.c',
  'sddf_records.c',
)

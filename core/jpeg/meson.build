core_sources += files(
  'ac_values.cc',
  'bit_stream.cc',
  'block_starts.cc',
  'code_tables.cc',
  'dc_values.cc',
  'decoder.cc',
  'exif.cc',
  'fast_scan.cc',
  'lanes.cc',
  'library.cc',
  'survey.cc',
)

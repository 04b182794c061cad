analysis_sources += files(
  'budget.c',
  'budget_chart.c',
  'budget_tables.c',
  'budget_view.c',
  'finding_costs.c',
  'idle_waits.c',
  'imbalance.c',
  'stack_roles.c',
  'time_uses.c',
)

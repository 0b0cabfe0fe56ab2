# Odd or even digits: Wagenmakers, Farrell & Ratcliff (2004).
task: parity
columns:
  participant: participant
  session: rsi_condition     # one run at each interval; the numbers below do not give their order
  trial: trial
  stimulus: stimulus
  response: response
  response_time: rt_ms
conditions: {interval: rsi_condition}
values:
  session: {short: 1, long: 2}
upper: even
time_unit: ms

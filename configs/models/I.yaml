# Leite & Ratcliff (2011), Experiment 2, Model I: 20 free parameters.
# For each condition the first rule that matches decides. a, ter, st and eta are free.
description: As II, but frequency and payoff move the starting point equally
s: 0.1
v: {by: level}
z:
  - {where: {manipulation: [frequency, payoff]}, by: bias}
  - {where: {manipulation: cutoff}}
  - {where: {manipulation: cutoff-frequency}, by: bias}
sz:
  - {where: {manipulation: [frequency, payoff]}}
  - {where: {manipulation: [cutoff, cutoff-frequency]}, by: manipulation}
dc:
  - {where: {manipulation: [cutoff, cutoff-frequency]}, by: bias}
  - {fixed: 0}

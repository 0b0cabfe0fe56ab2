# Leite & Ratcliff (2011), Experiment 2, Model III: 24 free parameters.
# Inferred from the paper's prose and parameter count.
# For each condition the first rule that matches decides. a, ter, st and eta are free.
description: As II, but the cutoff alone moves the starting point instead
s: 0.1
v: {by: level}
z: {by: [manipulation, bias]}
sz: {by: manipulation}
dc:
  - {where: {manipulation: cutoff-frequency}, by: bias}
  - {fixed: 0}

# Two carts change ends in a corridor with one bay.
map:
  dimensions: [7, 2]
  obstacles: [[0, 0], [1, 0], [2, 0], [4, 0], [5, 0], [6, 0]]
agents:
  - {name: red, start: [0, 1], goal: [6, 1]}
  - {name: blue, start: [6, 1], goal: [0, 1]}

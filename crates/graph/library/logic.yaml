functions:
  select:
    doc: "`yes` where the condition holds, and `no` elsewhere. A vector of bools chooses each component. Two records with the same fields are chosen between field by field."
    inputs: { condition: bool, yes: value, no: value }
    examples:
      - select(uv.x < 0.5, "#c33", "#33c")
      - select(uv < 0.5, uv, 1 - uv * uv)
      - select(uv.x < 0.5, uv.y < 0.3, uv.y > 0.6)

  any:
    doc: Whether any component is true.
    inputs: { x: bool }
    examples: [any(uv > 0.5)]

  all:
    doc: Whether every component is true.
    inputs: { x: bool }
    examples: [all(position < 0.7)]

  not:
    doc: "`!x`."
    inputs: { x: bool }
    result: "!x"
    examples: [not(uv > 0.5)]

  lessThan:
    doc: "`x < y`, for each component."
    inputs: { x: any, y: any }
    result: x < y
    examples:
      - lessThan(floor(uv * 4), 2)

  lessThanEqual:
    doc: "`x <= y`, for each component."
    inputs: { x: any, y: any }
    result: x <= y
    examples:
      - lessThanEqual(floor(uv * 4), 2)

  greaterThan:
    doc: "`x > y`, for each component."
    inputs: { x: any, y: any }
    result: x > y
    examples:
      - greaterThan(floor(uv * 4), 2)

  greaterThanEqual:
    doc: "`x >= y`, for each component."
    inputs: { x: any, y: any }
    result: x >= y
    examples:
      - greaterThanEqual(floor(uv * 4), 2)

  equal:
    doc: "`x == y`, for each component."
    inputs: { x: any, y: any }
    result: x == y
    examples:
      - equal(floor(uv * 4), 2)

  notEqual:
    doc: "`x != y`, for each component."
    inputs: { x: any, y: any }
    result: x != y
    examples:
      - notEqual(floor(uv * 4), 2)

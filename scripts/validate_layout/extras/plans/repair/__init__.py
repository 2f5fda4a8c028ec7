"""Finds a feasible plan near a proposal.

A storey is a slicing tree: a rectangle cut in two, again and again, until each room has a cell. A forest
has a tree for each storey. For one forest, a solver places all walls at once. Each of its constraints is a
"row" that acts as a stiff spring, so its "force" tells which limits conflict. The search then edits the
trees around the rooms that bear most force, their "blame".
"""

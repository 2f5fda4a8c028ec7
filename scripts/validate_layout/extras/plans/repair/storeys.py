"""Brings each dwelling onto one storey, since only common rooms have stairs."""

from collections.abc import Sequence
from itertools import combinations, product

from validate_layout.extras.plans.geometry import near_pairs
from validate_layout.extras.plans.model import Brief, Room
from validate_layout.extras.plans.repair.complete import home_storey, min_area, placed

COMFORTABLE = 0.75  # of a storey's capacity; rooms never tile at exactly their least areas


def on_home_storeys(brief: Brief, rooms: Sequence[Room]) -> list[Room]:
    homes = {dwelling.id: home_storey(brief, rooms, dwelling.id) for dwelling in brief.dwellings}
    return [room._replace(storey=homes.get(room.dwelling or "", room.storey)) for room in rooms]


def reunited(brief: Brief, rooms: Sequence[Room]) -> list[Room]:
    """Rooms on another storey than their dwelling, or far from every room, get a place beside it."""
    wanted = on_home_storeys(brief, rooms)
    in_company = {index for pair in near_pairs(rooms) for index in pair[:2]}
    settled = {
        room.id: room
        for index, room in enumerate(rooms)
        if room == wanted[index] and (index in in_company or room.dwelling is None)
    }
    for room in wanted:
        if room.id not in settled:
            settled[room.id] = placed(brief, room, list(settled.values()))
    return [settled[room.id] for room in rooms]


def balanced(brief: Brief, rooms: Sequence[Room]) -> list[Room]:
    """Whole dwellings move or trade storeys while one is crowded and that relieves it."""

    def crowding(plan: Sequence[Room]) -> float:
        loads = (min_area([room for room in plan if room.storey == n]) for n in range(brief.storeys))
        return sum(max(0, load - COMFORTABLE * brief.storey_capacity) ** 2 for load in loads)

    best = list(rooms)
    while crowding(best):
        homes = {room.dwelling: room.storey for room in best if room.dwelling}
        changes = [{name: storey} for name, storey in product(homes, range(brief.storeys))]
        changes += [{a: homes[b], b: homes[a]} for a, b in combinations(homes, 2)]
        options = (
            [room._replace(storey=change.get(room.dwelling or "", room.storey)) for room in best]
            for change in changes
        )
        if crowding(option := min(options, key=crowding)) >= crowding(best):
            break
        best = option
    return best

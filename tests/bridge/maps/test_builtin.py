import subprocess
import sys

import pytest

from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.maps.graph import with_graph
from bridge.maps.importing import import_map
from bridge.maps.load import BUILT_IN_MAPS, find_map, load_map

every_map = pytest.mark.parametrize("name", BUILT_IN_MAPS)


@every_map
def test_passes_the_checks_that_loading_it_skips(name):
    assert import_map(find_map(name)).map == load_map(name)


@every_map
@pytest.mark.parametrize("remade", [False, True])
def test_graph_is_connected_two_way_and_clear_of_walls(name, remade, survey):
    map = with_graph(load_map(name)) if remade else load_map(name)
    graph = survey(map)
    places = [place.position for place in (*map.starts, *map.items)]
    assert len(set(places) & set(map.nodes)) == len(places)
    assert set(map.links) == {(target, source) for source, target in map.links}
    assert graph.ways.max() < 10_000
    assert graph.clearance >= 39.5
    assert graph.served_share() > 0.98
    assert len(map.links) < 5 * len(map.nodes) < 1000


@pytest.mark.parametrize("name", ["duel", "foundry"])
def test_has_every_arena_weapon_with_its_ammunition(name):
    wanted = set(Weapon) - {Weapon.NONE, Weapon.SHIELD_GUN, Weapon.BIO_RIFLE, Weapon.SNIPER_RIFLE}
    wanted.remove(Weapon.SUPER_SHOCK_RIFLE)  # which instagib hands out
    for kind in (ItemKind.WEAPON, ItemKind.AMMO):
        assert {item.weapon for item in load_map(name).items if item.kind is kind} == wanted


def test_loading_imports_no_heavy_library(request):
    script = (
        "import sys; from bridge.maps.load import load_map; load_map('duel');"
        "print(sorted({'shapely', 'scipy', 'numba'} & set(sys.modules)))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=request.config.rootpath, text=True)
    assert printed.strip() == "[]"


@pytest.mark.parametrize("name", ["colums", "", "x" * 5000, "~nobody-at-all/a.json", "a\0b"], ids=range(5))
def test_an_unknown_name_lists_the_built_in_maps(name, refusal):
    assert "Choose from: duel, columns, foundry" in refusal(name)

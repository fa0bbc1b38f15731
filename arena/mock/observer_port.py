"""A connection to the observer port: the view and the events of one remote bot."""

from collections.abc import Iterator

from arena.mock.connection import ClientConnection, whole_ticks
from arena.mock.game import MockGame
from arena.mock.messages import batches, handshake
from arena.mock.messages.class_descriptions import secondary_ammo
from arena.mock.messages.movers import movers_in_view
from arena.mock.players import MockPlayer
from bridge.game.weapons_and_items import Fire
from bridge.gamebots.class_names import INVENTORY_CLASSES
from bridge.gamebots.codec import Command, Message, message

DEFAULT_UPDATE_TIME = 1.0
PARTS = ("Game", "Self", "See", "Special")  # of a batch. Only flags are special
# fmt: off
SELF_FIELDS = (  # a bot's own, in another order
    "Id", "BotId", "Vehicle", "Rotation", "Location", "Velocity", "Name", "Team", "Health", "Weapon", "Armor",
    "SmallArmor", "Adrenaline", "Crouched", "Walking", "FloorLocation", "FloorNormal", "Combo", "UDamageTime",
    "Shooting", "PrimaryAmmo", "SecondaryAmmo", "AltFiring",
)
# fmt: on
BODILESS_FIELDS = ("Id", "BotId", "Rotation", "Location", "Velocity", "Name", "Team")


class ObserverConnection(ClientConnection):
    def __init__(self, game: MockGame) -> None:
        super().__init__()
        self._game = game
        self._player: MockPlayer | None = None
        self._update_time = DEFAULT_UPDATE_TIME
        self._wanted = dict.fromkeys((*PARTS, "Async"), True)
        self._wake = 0
        self._firing = Fire.HOLD

    def handle(self, command: Command) -> None:
        game = self._game
        match command.kind:
            case "READY":
                players = handshake.bracketed("PLR", map(handshake.whereabouts, game.players))
                self.send(*handshake.bracketed("HS", [handshake.game_info(game), *players]))
            case "INIT":
                self._attach(command)
            case "CONF":
                self._configure(command)
            case "DISC":
                self._detach()
            case "GETPLRS":  # with no brackets, on this port
                self.send(*map(handshake.whereabouts, game.players))
            case "GETNAVS":
                self.send(*handshake.nav_points(game))
            case "GETINVS":
                self.send(*handshake.pickups(game))
            case "GETITC":
                self.send(*handshake.item_classes(game))
            case "PING":
                self.send(message("PONG"))
            case "QUIT":
                self.close()

    def overhear(self, *messages: Message) -> None:
        if self._wanted["Async"]:
            self.send(*messages)

    def run_pass(self) -> None:
        game, player = self._game, self._player
        if player is None:
            return
        if player not in game.players:
            self._detach()
            self.send(message("LOST CHILD"))
            return
        self._follow_trigger(player)
        if game.clock >= self._wake:
            self._wake = game.clock + whole_ticks(self._update_time)
            if any(self._wanted[part] for part in PARTS):
                self.send(
                    message("BEG", Time=game.time), *self._batch(player), message("END", Time=game.time)
                )

    def leave(self) -> None:
        self._detach()

    def _attach(self, command: Command) -> None:
        game = self._game
        player = game.player_with_id(command.text("Id")) or game.player_named(command.text("Name"))
        if player is None:
            self.send(message("UNKNOWN PLAYER"))
            return
        self._detach()
        if player.connection is None:
            self.send(message("ERROR"))
            return
        self._player, self._wake, self._firing = player, game.clock, Fire.HOLD
        player.observers.append(self)
        game.audience.append(self)
        self.send(self._own_state(player))

    def _detach(self) -> None:
        if self._player is not None:
            self._player.observers.remove(self)
            self._game.audience.remove(self)
            self._player = None

    def _configure(self, command: Command) -> None:
        for key in filter(command.has, ("UpdateTime", "Update")):
            self._update_time = command.number(key)
        for key in filter(command.has, self._wanted):
            self._wanted[key] = command.flag(key)
        if command.has("All"):
            self._wanted |= dict.fromkeys(PARTS, command.flag("All"))

    def _follow_trigger(self, player: MockPlayer) -> None:
        firing = Fire(player.body.firing) if player.body.alive else Fire.HOLD
        if firing != self._firing:
            if self._firing != Fire.HOLD:
                self.overhear(message("STOPSHOOT", Alt=self._firing == Fire.ALTERNATE))
            if firing != Fire.HOLD:
                self.overhear(message("SHOOT", Alt=firing == Fire.ALTERNATE))
            self._firing = firing

    def _batch(self, player: MockPlayer) -> Iterator[Message]:
        if self._wanted["Game"]:
            yield handshake.game_info(self._game)
        if self._wanted["Self"] and player.body.alive:
            yield self._own_state(player)
            yield from self._inventory(player)
        if self._wanted["See"] and player.body.alive:
            yield from self._view(player)

    def _own_state(self, player: MockPlayer) -> Message:
        fields = batches.own_state(self._game, player).fields
        fields["Id"] = f"SELF_{self._game.layout.id_of('Observer')}"
        keys = SELF_FIELDS if player.body.alive else BODILESS_FIELDS
        return Message("SLF", {key: fields[key] for key in keys if key in fields})

    def _inventory(self, player: MockPlayer) -> Iterator[Message]:
        owns, ammo = player.body.owns, player.body.ammo
        for weapon, inventory_class in INVENTORY_CLASSES.items():
            if owns[weapon]:
                yield message(
                    "MYINV",
                    Id=batches.inventory_id(self._game, weapon),
                    Type=inventory_class,
                    CurrentAmmo=ammo[weapon],
                    CurrentAltAmmo=secondary_ammo(weapon, ammo[weapon]),
                )

    def _view(self, player: MockPlayer) -> Iterator[Message]:
        """Here players too must be inside the narrow cone."""
        game = self._game
        listened = player.body.listened_tick
        seen = batches.look(game, player)
        player.body.listened_tick = listened  # the player itself has yet to hear them
        for other in seen.players:
            if batches.in_cone(game, player, other.location):
                yield batches.seen_player(other, weapon=batches.inventory_id(game, other.body.weapon))
        yield from seen.pickups
        yield from seen.nav_points
        yield from movers_in_view(game, player)
        yield from seen.flags if self._wanted["Special"] else ()
        yield from seen.projectiles if self._wanted["Async"] else ()

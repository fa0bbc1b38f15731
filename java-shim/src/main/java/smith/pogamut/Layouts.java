package smith.pogamut;

import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.*;

/** Which messages reach Python, and with which keys. */
final class Layouts {
    private static final String DAMAGE_FLAGS = "Flaming CausedByWorld DirectDamage BulletHit VehicleHit";

    private static final Layout CONFIGURATION = new Layout("CONFCH", ConfigChange.class,
            "Id BotId ManualSpawn AutoTrace Invulnerable Name SpeedMultiplier RotationRate VisionTime"
            + " LocUpdateMultiplier ShowDebug ShowFocalPoint DrawTraceLines SynchronousOff AutoPickupOff");

    static final Layout[] HANDSHAKE = {
        new Layout("NFO", GameInfo.class,
                "Gametype WeaponStay GamePaused BotsPaused Level RedBaseLocation BlueBaseLocation"),
        new Layout("NAV", NavPoint.class, "Id Location Visible", "InvSpot", "Item ItemClass ItemSpawned",
                "PlayerStart TeamNumber", "Door Mover", "LiftCenter Mover LiftOffset",
                "LiftExit Mover LiftJumpExit NoDoubleJump", "AIMarker", "JumpSpot", "JumpDest", "JumpPad",
                "Teleporter"),
        new Layout("SNGP", NavPointNeighbourLinkStart.class, ""),
        new Layout("INGP", NavPointNeighbourLink.class, "Id Flags CollisionR CollisionH",
                "NeededJump", "ForceDoubleJump", "OnlyTranslocator"),
        new Layout("ENGP", NavPointNeighbourLinkEnd.class, ""),
        new Layout("INV", Item.class, "Id Location Amount Dropped Type Visible NavPointId"),
        new Layout("PLR", Player.class, "Id Spectator Name Team"),
        CONFIGURATION,
        new Layout("INITED", InitedMessage.class,
                "BotId HealthStart HealthFull HealthMax AdrenalineStart AdrenalineMax ShieldStrengthStart"
                + " ShieldStrengthMax MaxMultiJump DamageScaling GroundSpeed WaterSpeed AirSpeed LadderSpeed"
                + " AccelRate JumpZ MultiJumpBoost MaxFallSpeed DodgeSpeedFactor DodgeSpeedZ AirControl"),
    };

    static final Layout LIFT = new Layout("NAV", NavPoint.class, "Id Location Visible");

    static final Layout[] BATCH = {
        new Layout("BEG", BeginMessage.class, "Time"),
        new Layout("SLF", Self.class,
                "Id BotId Vehicle Location Rotation Velocity Name Team Health Weapon Shooting Armor SmallArmor"
                + " Adrenaline Crouched Walking FloorLocation FloorNormal Combo UDamageTime PrimaryAmmo"
                + " SecondaryAmmo AltFiring"),
        new Layout("PLR", Player.class, "Id Spectator Rotation Location Velocity Name Team Crouched Weapon Firing"),
        new Layout("INV", Item.class, "Id Location Amount Visible Dropped Type"),
        new Layout("NAV", NavPoint.class, "Id Visible ItemSpawned"),
        new Layout("FLG", FlagInfo.class, "Id Team State Visible Location Holder"),
        new Layout("ATR", AutoTraceRay.class, "Id Result"),
        new Layout("PRJ", IncomingProjectile.class, "Id Velocity Location Type"),
        new Layout("HRN", HearNoise.class, "Source Type Rotation Distance"),
        new Layout("HRP", HearPickup.class, "Source Type Rotation Distance"),
        new Layout("END", EndMessage.class, "Time"),
    };

    static final Layout[] EVENTS = {
        new Layout("SPW", Spawn.class, ""),
        new Layout("DAM", BotDamaged.class, "Damage DamageType " + DAMAGE_FLAGS + " Instigator"),
        new Layout("HIT", PlayerDamaged.class,
                "Id Damage DamageType WeaponName Flaming DirectDamage BulletHit VehicleHit"),
        new Layout("DIE", BotKilled.class, "Killer DamageType DeathString " + DAMAGE_FLAGS),
        new Layout("KIL", PlayerKilled.class, "Id KilledPawn Killer", "DamageType DeathString " + DAMAGE_FLAGS),
        new Layout("AIN", AddInventoryMsg.class, "Id Type PickupType"),
        new Layout("IPK", ItemPickedUp.class, "Id InventoryId Location Amount Dropped Type AmountSec"),
        new Layout("CWP", ChangedWeapon.class, "Id PrimaryAmmo SecondaryAmmo Type"),
        new Layout("WUP", WeaponUpdate.class, "Id PrimaryAmmo InventoryType SecondaryAmmo"),
        new Layout("VMT", TeamChat.class, "Id Text"),
        // Only one batch in five has it, and that one may be skipped.
        new Layout("TES", TeamScore.class, "Id Team Score"),
        new Layout("JOIN", PlayerJoinsGame.class, "Id Name"),
        new Layout("LEFT", PlayerLeft.class, "Id Name"),
        CONFIGURATION,
        new Layout("GAMERESTART", GameRestarted.class, "", "Started", "Finished"),
        new Layout("PAUSED", GamePaused.class, ""),
        new Layout("RESUMED", GameResumed.class, ""),
        new Layout("MAPCHANGE", MapChange.class, "MapName"),
        new Layout("FIN", MapFinished.class, ""),
        new Layout("PONG", Pong.class, "Time"),
    };

    private Layouts() {}

    /** The line for {@code source}, or null if none of the layouts is for its class. */
    static String write(Layout[] layouts, Object source) {
        for (Layout layout : layouts) {
            if (layout.fits(source)) {
                return layout.write(source);
            }
        }
        return null;
    }
}

// The colours and words for what the server names. A name that is not listed still gets some.

export const FONT = "Inter, system-ui, sans-serif";
export const INK = { void: "#090d15", text: "#e6edf7", quiet: "#94a3ba", line: "#232f42", accent: "#4cc9f0" };
export const HEALTH = "#4ade80";
export const ARMOR = "#b79cff";
export const ALARM = "#ff6b6b";

const PLAYERS = ["#4cc9f0", "#ff8a4c", "#a3e635", "#f472b6", "#facc15", "#a78bfa", "#2dd4bf", "#f87171"];
export const TEAMS = [{ name: "Red", colour: "#ff6161" }, { name: "Blue", colour: "#58a6ff" }];
const SIGNALS = ["#fde047", "#5eead4", "#f0abfc"];
const LOOT = "#fbc94c";
const FLAG_WORK = "#fb923c";
const DEEDS = {
  engage: ALARM,
  strafe: ALARM,
  charge: ALARM,
  shock_combo: ALARM,
  heal: HEALTH,
  fetch_health: HEALTH,
  retreat: ARMOR,
  fall_back: ARMOR,
  collect: LOOT,
  fetch_armor: LOOT,
  fetch_weapon: LOOT,
  fetch_ammo: LOOT,
  fetch_best: LOOT,
  capture_flag: FLAG_WORK,
  guard_flag: FLAG_WORK,
  return_flag: FLAG_WORK,
  escort_carrier: FLAG_WORK,
};
const WEAPONS = {
  shield_gun: "#9fb4d0",
  assault_rifle: "#d7dde8",
  bio_rifle: "#a3e635",
  shock_rifle: "#c084fc",
  link_gun: "#34e5b5",
  minigun: "#f1e3a0",
  flak_cannon: "#fbb040",
  rocket_launcher: "#ff6b6b",
  lightning_gun: "#8ec5ff",
  sniper_rifle: "#f0abfc",
  super_shock_rifle: "#ff7ab8",
};

/** Its team's. Without teams, the player that a round is about gets the first colour, whichever side it has. */
export const playerColour = ({ id, team }, scene) => TEAMS[team]?.colour ?? PLAYERS[(id ^ (scene.firstPlayer ?? 0)) % PLAYERS.length];
/** An opponent's cell is red, so the red team's grid cannot be. */
export const gridColour = (player, scene) => (TEAMS[player.team] ? INK.quiet : playerColour(player, scene));
export const signalColour = (number) => SIGNALS[number - 1] ?? INK.text;
export const weaponColour = (weapon) => WEAPONS[weapon] ?? INK.quiet;
export const deedColour = (deed) => DEEDS[deed] ?? INK.accent;

export const faded = (colour, opacity) => colour + Math.round(opacity * 255).toString(16).padStart(2, "0");

export const words = (name) => name.replaceAll("_", " ").replace("armor", "armour");
export const shortWeapon = (weapon) => weapon.split("_")[0];

export function clockText(seconds) {
  const whole = Math.floor(seconds + 1e-6);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** To the tick. */
export const exactClockText = (seconds) => `${clockText(seconds)}.${String(Math.round(seconds * 100) % 100).padStart(2, "0")}`;

/** Short sounds, made in the page, and the switch that mutes them. */

import { button, fill, icon, set } from "./dom.js";
import { whileOnPage } from "./lifetime.js";
import { recall, remember } from "./storage.js";

/** Each is a wave, the seconds that a note lasts, and the notes in hertz. Noise has a cut-off.
 * @satisfies {Record<string, [OscillatorType | "noise", number, ...number[]]>} */
const SOUNDS = {
  step: ["sine", 0.06, 330],
  gain: ["triangle", 0.08, 523, 784],
  fail: ["triangle", 0.1, 233, 175],
  coin: ["square", 0.05, 988, 1319],
  alert: ["sawtooth", 0.09, 220, 311],
  splash: ["noise", 0.22, 2400],
  hit: ["noise", 0.12, 700],
  blast: ["noise", 0.22, 500, 220],
  turn: ["sine", 0.12, 660, 880],
  level: ["triangle", 0.07, 523, 659, 784, 1047],
  win: ["square", 0.11, 523, 659, 784, 1047, 784, 1047, 1319],
  lose: ["triangle", 0.3, 311, 262, 247, 196],
  end: ["sine", 0.2, 440, 440],
};
/** @typedef {keyof typeof SOUNDS} Sound */

const MOST_AT_ONCE = 3;
const VOLUME = 0.12;
/** @type {AudioContext | undefined} */
let audio;

const isMuted = () => recall("sound") === "off";

/** Plays the last few, one after another. @param {Sound[]} names */
export function playSounds(names) {
  // A browser allows no sound until the player has touched the page.
  if (isMuted() || names.length === 0 || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  let at = audio.currentTime;
  for (const name of [...new Set(names)].slice(-MOST_AT_ONCE)) {
    const [wave, seconds, ...notes] = SOUNDS[name];
    for (const hertz of notes) {
      playNote(audio, wave, hertz, at, seconds);
      at += seconds;
    }
  }
}

/**
 * @param {AudioContext} context @param {OscillatorType | "noise"} wave
 * @param {number} frequency @param {number} at @param {number} seconds
 */
function playNote(context, wave, frequency, at, seconds) {
  const end = at + seconds * 1.5;
  const isNoise = wave === "noise";
  const source = isNoise ? noise(context) : new OscillatorNode(context, { type: wave, frequency });
  const filter = new BiquadFilterNode(context, { frequency: isNoise ? frequency : 3000 });
  const volume = new GainNode(context);
  volume.gain.setValueAtTime(isNoise ? VOLUME * 3 : VOLUME, at);
  volume.gain.exponentialRampToValueAtTime(0.001, end);
  source.connect(filter).connect(volume).connect(context.destination);
  source.start(at);
  source.stop(end);
}

/** @param {AudioContext} context */
function noise(context) {
  const buffer = context.createBuffer(1, context.sampleRate / 2, context.sampleRate);
  buffer.copyToChannel(
    Float32Array.from({ length: buffer.length }, () => Math.random() * 2 - 1),
    0,
  );
  return new AudioBufferSourceNode(context, { buffer });
}

/** Safari starts sound only during a press, and a move's sounds come after it. */
function wakeAudio() {
  if (isMuted()) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {}); // the device may have no sound
}

export function soundSwitch() {
  for (const press of ["click", "keydown"]) addEventListener(press, wakeAudio, whileOnPage());
  const toggle = button("", () => {
    remember("sound", isMuted() ? "on" : "off");
    draw();
    playSounds(["gain"]);
  });
  const draw = () => {
    const label = isMuted() ? "Turn sound on" : "Turn sound off";
    set(toggle, { class: "quiet", "aria-label": label, title: label });
    return fill(toggle, icon(isMuted() ? "muted" : "sound"));
  };
  return draw();
}

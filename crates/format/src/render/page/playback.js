// The time within a plan, which glides toward a step.

/** @import { Scene } from "./scene.js" */
import { duration, lastStep } from "./scene.js";

export class Playback {
  time = 0;
  target = 0;
  isPlaying = false;

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
  }

  get isMoving() {
    return this.time !== this.target;
  }

  /** The step that was reached last. */
  get step() {
    return this.time < this.target ? Math.floor(this.time) : Math.ceil(this.time);
  }

  /** @param {number} seconds At normal speed. */
  advance(seconds) {
    const gap = this.target - this.time;
    // Steps that are asked for faster than they glide must not pile up.
    const haste = this.isPlaying ? 1 : Math.ceil(Math.abs(gap)) ** 2;
    const stride = (haste * seconds) / duration(this.scene, gap > 0 ? Math.floor(this.time) : Math.ceil(this.time) - 1);
    this.time = stride >= Math.abs(gap) ? this.target : this.time + Math.sign(gap) * stride;
    this.isPlaying &&= this.isMoving;
  }

  /** @param {number} step */
  glideTo(step) {
    this.isPlaying = false;
    this.target = Math.min(lastStep(this.scene), Math.max(0, step));
  }

  /** @param {number} step */
  jumpTo(step) {
    this.glideTo(step);
    this.time = this.target;
  }

  /** @param {1 | -1} direction */
  stepBy(direction) {
    const current = direction > 0 ? Math.floor(this.time) : Math.ceil(this.time);
    this.glideTo((this.isPlaying ? current : this.target) + direction);
  }

  playOrPause() {
    if (this.isPlaying) return this.glideTo(Math.ceil(this.time));
    if (this.time === lastStep(this.scene)) this.time = 0;
    this.glideTo(Infinity);
    this.isPlaying = true;
  }
}

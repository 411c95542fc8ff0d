// Joins the parts, and decides which visit is on show and when its clock runs.

import { Api, newId } from "./api.js";
import { Bounce } from "./input/bounce.js";
import { COMMANDS, allowed } from "./input/commands.js";
import { listenToInput } from "./input/keyboard.js";
import { RATING_COMMANDS } from "./input/rating.js";
import { Life } from "./life.js";
import { Panels } from "./panels.js";
import { Chooser } from "./view/chooser.js";
import { ofTexts } from "./view/messages.js";
import { PostEditingView } from "./view/postediting.js";
import { RatingView } from "./view/rating.js";
import { scene } from "./view/scene.js";
import { Claims } from "./work/claims.js";
import { Desk } from "./work/desk.js";
import { afterRenewal } from "./work/leases.js";
import { Outbox } from "./work/outbox.js";
import { Storage } from "./work/storage.js";
import { Timer } from "./work/timer.js";
import { isTouched, newVisit, withRepeat } from "./work/visits.js";
import { Work } from "./work/work.js";

// After a wait this long, the person may have turned to something else.
const PATIENCE_MS = 10_000;

export class Editor {
  timer = null; // of the visit on show
  bounce = new Bounce();
  warned = null; // what Submit has said against the text as it now stands
  covered = null; // the element that stands in place of the sentence
  panels = new Panels();
  activeAt = 0; // when the person last did anything
  #onUncover = null;
  #why = null; // the last sentence went, to be said until the next has come
  #waited = false; // on a screen that said that there is no sentence

  constructor({ name, slug, person, review, rating, panels }) {
    this.rating = rating; // whether the project's task is rating, and not post-editing
    const api = (this.api = new Api(slug, person, review, () => this.#accessChanged()));
    const onChange = () => this.update();
    this.storage = new Storage(name);
    this.work = new Work(this.storage, () => this.life.standDown());
    this.outbox = new Outbox(this.storage, api, {
      onChange: () => this.#delivered(),
      onAcknowledged: (letter, receipt) => this.#acknowledged(letter, receipt),
    });
    const onNewJob = () => this.claims.renewNow(); // A sentence in hand may have been removed.
    this.desk = new Desk(this.storage, api, this.outbox, { onChange, onNewJob });
    const onRenewal = (claim, reply) => afterRenewal(this, claim, reply);
    this.claims = new Claims(api, this.work, this.outbox, this.desk, { onChange, onRenewal });
    const run = (command, argument) => this.run(command, argument);
    this.view = rating ? new RatingView(run) : new PostEditingView(run);
    this.chooser = new Chooser(this.view.root, () => this.view.focus());
    this.panels.start(this, panels);
    for (const [command, { main }] of Object.entries(this.panels.commands)) {
      this.view.toolbar.add(main ? "commands" : "tools", command);
    }
    listenToInput(this);
    this.life = new Life(this);
  }

  get reviewing() {
    return this.desk.reviewing;
  }

  /** One of the editor's own messages, in the words of its task. */
  worded(message) {
    return this.rating ? ofTexts(message) : message;
  }

  run(command, argument) {
    if (!allowed(this).includes(command)) return;
    const own = (this.rating && RATING_COMMANDS[command]) || COMMANDS[command];
    if (own) own(this, argument);
    else this.panels.commands[command].run();
  }

  show(visit) {
    this.timer?.stop();
    this.chooser.close();
    this.view.busy = false;
    this.work.visit = visit;
    this.timer = visit && new Timer(visit.time);
    this.activeAt = performance.now();
    if (visit && !this.rating) this.bounce.start(visit.claim.source, visit.text);
    this.warned = null;
    if (visit) [this.#waited, this.#why] = [false, null];
    this.work.save();
    this.view.load(visit, this.desk);
    this.panels.tell("load", visit);
    this.draw();
    if (visit && !this.rating) this.view.showChanges(visit);
    // A denial may come in mid-word, and the next space must not press the curtain's button.
    if (!this.api.denial) this.view.focus();
    this.#startClock();
  }

  /** Leave the visit on show for the one last parked, or else the next claim. */
  moveOn(paused = null) {
    const { work, desk } = this;
    let visit = work.parked.pop() ?? null;
    if (!visit && work.next) {
      visit = newVisit(this.rating ? work.next : withRepeat(work.next, desk.recent));
      work.next = null;
    }
    this.claims.reason = null;
    this.show(visit && Object.assign(visit, { paused }));
    this.claims.askNow();
  }

  /** Move on by the editor's own doing. Unless the person is watching, the visit waits for Start. */
  moveOnUnasked(why = this.#why) {
    const waited = this.#waited || performance.now() - this.activeAt > PATIENCE_MS;
    const elsewhere = this.work.visit?.paused || this.view.aside || !document.hasFocus();
    this.moveOn((waited || elsewhere) && !this.covered ? "ready" : null);
    if (why) this.view.notify(why);
    if (!this.work.visit) [this.#waited, this.#why] = [Boolean(waited || elsewhere), why];
  }

  /** Wait for `promise`, with the clock stopped unless the person types on, and give its result. */
  async untimed(promise) {
    this.timer.stop();
    this.view.busy = true;
    const result = await promise;
    this.#endWait();
    return result;
  }

  /** Show another visit. The one on show is parked, unless it was opened only for a look. */
  switchTo(visit) {
    const { work } = this;
    const shown = work.visit;
    const held = work.visits.find(({ claim }) => claim.segment === visit.claim.segment);
    const isSame = held?.claim.claim === visit.claim.claim && held.start === visit.start;
    const wanted = held && (isSame || isTouched(held)) ? held : visit;
    const lookedAt = shown && (shown.reopened || shown.chosen) && !isTouched(shown);
    if (lookedAt && shown !== held && !shown.reopened) this.api.act(shown.claim, "release");
    work.parked = work.visits.filter((other) => other !== held && !(lookedAt && other === shown));
    if (work.next?.segment === visit.claim.segment) work.next = null;
    this.show(Object.assign(wanted, { paused: null }));
    this.uncover();
  }

  /** `wish` is {segment} or {skipped: true}. */
  async open(wish) {
    await this.outbox.sent; // An edit or a skip on its way changes what the server hands out.
    const reply = await this.api.claim(newId(), wish);
    if (reply.body && this.work.mine) this.switchTo({ ...newVisit(reply.body), chosen: true });
    return reply;
  }

  /** Put the visit on show in the outbox, as an edit with these fields and its time. */
  send(fields) {
    const { visit } = this.work;
    const { id, claim } = visit;
    const body = { id, version: claim.version, ...fields, ...this.timer.finish() };
    this.outbox.add(id, "edits", claim, body);
    this.desk.record(visit, body);
  }

  /** Send the post-edit, and move on. */
  submit(fields) {
    const { visit } = this.work;
    const { claim, extra } = visit;
    this.readText();
    this.send({ post_edit: visit.text, previous: claim.post_edit ?? null, ...extra, ...fields });
    this.panels.tell("submitted", visit, fields);
    if (!fields?.send_back) this.work.follow([{ ...claim, review: null, post_edit: visit.text }]);
    this.moveOn();
  }

  /** The person has changed finished sentences at one stroke, and the work in hand may show them. */
  replaced(changes) {
    if (!this.work.mine) return;
    this.work.follow(changes);
    this.desk.follow(changes);
    this.show(this.work.visit);
  }

  cover(element, onClose) {
    this.uncover();
    this.timer?.stop();
    [this.covered, this.#onUncover] = [element, onClose];
    this.view.cover(element);
    this.draw();
  }

  uncover() {
    if (!this.covered) return;
    this.covered = null;
    this.view.cover(null);
    this.#startClock();
    this.claims.renewNow();
    this.draw();
    this.view.refocus();
    this.#onUncover?.();
  }

  setPaused(kind) {
    this.work.visit.paused = kind;
    this.activeAt = performance.now();
    // The clock runs on behind an idle pause: the server wants the stretch at its full length.
    if (kind !== "idle") this.timer.stop();
    if (!kind) this.#startClock();
    this.work.save();
    this.draw();
    this.view.refocus();
  }

  noteInput() {
    if (this.work.visit?.paused || this.api.denial) return;
    this.activeAt = performance.now();
    this.timer?.input();
  }

  setText(text, startedFrom) {
    const { extra } = this.work.visit;
    if (startedFrom && extra.started_from) extra.started_from = startedFrom;
    this.view.replace({ start: 0, end: this.view.textarea.value.length, text });
    this.readText();
  }

  insert(text) {
    const { from: start, to: end } = this.view.selection();
    this.view.replace({ start, end, text });
    this.readText();
  }

  /** Take the draft from the textarea. */
  readText() {
    const { visit } = this.work;
    const { value, selectionEnd } = this.view.textarea;
    // A textarea rewrites line ends, which is not the translator's edit.
    const given = [visit.start, visit.claim.mt];
    const text = given.find((known) => known.replace(/\r\n?/g, "\n") === value) ?? value;
    if (text === visit.text) return;
    Object.assign(visit, { text, caret: selectionEnd });
    this.bounce.end();
    this.#endWait();
    this.warned = null;
    this.work.save();
    this.view.notify("");
    this.view.showChanges(visit);
    this.panels.tell("changed", visit);
    this.draw();
  }

  draw() {
    const drawn = scene(this);
    this.#waited ||= Boolean(drawn.curtain?.waiting);
    this.view.draw(drawn);
    this.panels.tell("draw");
  }

  /** Draw, or go on to a claim that has come while there was none. */
  update() {
    const { work } = this;
    const ready = work.mine && this.desk.facts && !this.chooser.open;
    if (ready && !work.visit && work.next) this.moveOnUnasked();
    else this.draw();
  }

  #endWait() {
    if (this.view.busy) this.#startClock();
    this.view.busy = false;
  }

  #startClock() {
    const stopped = ["manual", "asleep", "ready"].includes(this.work.visit?.paused);
    if (!stopped && !this.api.denial && !this.covered) this.timer?.start();
  }

  /** Stop the clock behind a curtain, or offer the work again as it stood. */
  #accessChanged() {
    this.uncover();
    this.claims.failure = this.desk.failure = this.outbox.failure = null;
    if (!this.work.mine) return this.draw();
    this.claims.renewNow();
    if (this.work.visit && !this.api.denial) this.work.visit.paused ??= "ready";
    return this.show(this.work.visit);
  }

  #acknowledged(letter, receipt) {
    if (letter.action === "skip" || letter.claim.draft) this.desk.refreshNow(); // It counts skips.
    if (receipt?.notice) this.claims.renewNow(); // The next sentence may have gone the same way.
    this.panels.tell("acknowledged", letter, receipt);
  }

  #delivered() {
    if (this.work.mine && !this.outbox.waiting.length) {
      this.claims.askNow();
      if (!this.work.visit || this.desk.failure) this.desk.refreshNow();
    }
    this.draw();
  }
}

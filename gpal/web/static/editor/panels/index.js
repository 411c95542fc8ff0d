// The features beside the box. A panel is NAME.js, whose default export is a class, and NAME.css.
//
// The editor calls `new Panel(editor)` once, and then whichever of these the panel has:
//   load(visit)        Another visit is on show, or null for none. Do slow work later.
//   changed(visit)     Its text has changed.
//   draw()             Anything else may have: the desk, the outbox, a pause. It is called often.
//   objection(visit)   A sentence that says why Submit needs a second press, or a promise of one.
//                      A promise that takes more than 2 s is passed over. The wait is not timed.
//   submitted(visit, fields)   Its edit is in the outbox, with these fields if there are any.
//   acknowledged(letter, receipt)   The server has stored a letter: {action, claim, body}.
//   escape()           Esc was pressed. Return true if that closed something of the panel's.
//   commands           {name: {key, mod, shift, label, allowed(), offered(), run(), main}}.
//                      Each gets its key and a button in the toolbar or, if `main`, beside Submit.
//                      `label` may be a function. The button is hidden unless `offered`, and
//                      disabled unless `allowed`; both default to true. None runs during a pause.
//
// A panel may use:
//   editor.work.visit            {claim, text, reopened, paused, extra}, or null. `extra` holds more
//                                fields for its edit; call editor.work.save() after changing it.
//   editor.desk.facts            The desk, or null at first. editor.desk.refreshNow() fetches it.
//   editor.reviewing, editor.rating   Whether this is a review desk, or a rater's.
//   editor.api.call(method, path, payload), editor.api.project, editor.outbox, editor.storage
//   editor.view.slots            Elements to append to. Two are always on screen: `banner` above the
//                                sentence, and `warnings` above Submit. `below` is right under the
//                                box, and `side` beside it or on a phone under it. All but `banner`
//                                hide with the sentence. Set `hidden` on what has nothing to show.
//                                The classes card, caption and context are shared.
//   editor.view.mark(owner, [{start, end, className, title}])   Marks in the source, by UTF-16
//                                offsets. They replace that owner's, and go with the sentence.
//   editor.view.notify(text), editor.view.focus(), editor.chooser.show({title, options, onChoose})
//   editor.setText(text, startedFrom), editor.insert(text)      Both can be undone.
//   editor.submit(fields)        Sends the visit with these fields too, and raises no objection.
//   await editor.open({segment}) Claims it and shows it; the visit on show waits. Gives the reply.
//   editor.cover(element, onClose), editor.uncover(), editor.covered
//                                Shows `element` in place of the sentence, whose clock stops.
//                                Esc and a successful `open` uncover.
//
// Inside a <dialog> the editor's keys are off. In a panel's own field, Enter is the panel's, and a
// field in `below` gets the focus back after a pause or a cover.

export const PANELS = [
  "checks",
  "document",
  "glossary",
  "review",
  "memory",
  "concordance",
  "instructions",
  "questions",
];
export const RATING_PANELS = ["instructions", "questions"];

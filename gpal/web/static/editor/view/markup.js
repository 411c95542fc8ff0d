// The editor's fixed elements. No user's text is ever put into these strings.

/** What every task has, round its own `form` and `foot`. */
export const markup = ({ form, foot = "" }) => `
<header>
  <div class="who">
    <h1 data-part="project" dir="auto"></h1><span data-part="translator"></span>
  </div>
  <div class="tally">
    <span data-part="done" data-testid="progress"></span>
    <span data-part="finished"></span>
  </div>
  <progress data-part="bar" aria-label="The project's progress" value="0"></progress>
</header>
<div class="inbox" data-part="inbox" aria-live="polite">
  <div class="decisions" data-part="cards" data-testid="refused"></div>
  <div class="banner" data-slot="banner"></div>
</div>
<div class="cover" data-part="cover" hidden></div>
<div class="bench" data-part="bench">
  <div class="main">
    <section class="card curtain" data-part="curtain" data-testid="curtain" tabindex="-1" hidden>
      <div role="status"><p class="title" data-part="title"></p><p data-part="explanation"></p></div>
      <button type="button" class="primary" data-command="resume" data-part="resume"></button>
    </section>
    <section class="card" data-part="sentence" hidden>${form}</section>
    <div class="dock" data-part="dock">
      <div class="messages" data-part="messages">
        <p class="notice" data-part="notice" role="alert"></p>
        <p class="notice" data-part="caution" data-testid="caution" role="status"></p>
        <div data-slot="warnings"></div>
      </div>
      <div class="commands" data-part="commands"></div>
    </div>
  </div>
  <div class="rail">
    <div class="tools" data-part="tools" role="group" aria-label="Tools"></div>
    <aside class="side" data-slot="side"></aside>
  </div>
  ${foot}
</div>
<p class="save" data-part="save" data-testid="save-state"></p>`;

export const POST_EDITING = {
  form: `
    <div class="caption">
      <span data-part="number">Source</span><span class="document" data-part="document" dir="auto"></span>
    </div>
    <div class="passage" data-part="passage" translate="no">
      <p class="context" data-part="before" data-testid="before"></p>
      <p class="note" data-part="note" data-testid="note" dir="auto" translate="yes"></p>
      <p class="source" id="gpal-source" data-part="source" data-testid="source"></p>
      <p class="context" data-part="after" data-testid="after"></p>
    </div>
    <div class="caption">
      <label for="gpal-post-edit">Post-edit</label>
      <span class="badge" data-part="badge" data-testid="badge"></span>
      <span class="length" data-part="length" data-testid="length"></span>
    </div>
    <p class="context translated" data-part="translatedBefore" data-testid="translated-before"
      translate="no"></p>
    <textarea id="gpal-post-edit" aria-describedby="gpal-source" rows="2"
      autocomplete="off" translate="no"></textarea>
    <p class="context translated" data-part="translatedAfter" data-testid="translated-after"
      translate="no" tabindex="-1"></p>
    <div class="tagging" data-part="tagging" role="group" aria-label="Tags">
      <div class="tags" data-part="tags" translate="no"></div>
    </div>
    <p class="tag-state" data-part="tagState" data-testid="tag-state" role="status"></p>
    <div class="below" data-slot="below"></div>`,
  foot: `
    <section class="changes" data-part="changes" hidden>
      <div class="caption" data-part="compared"></div>
      <p data-part="diff" data-testid="diff" translate="no"></p>
    </section>`,
};

export const RATING = {
  form: `<p class="badge" data-part="badge" data-testid="badge"></p>`,
};

/** CodeMirror, set up for Python. The build bundles it, and it loads only on the bot's page. */

import { indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { color, oneDarkHighlightStyle, oneDarkTheme } from "@codemirror/theme-one-dark";
import { keymap } from "@codemirror/view";
import { basicSetup, EditorView } from "codemirror";

// The theme's own comments and names have too little contrast.
const BRIGHTER = { [color.stone]: "#a2abbb", [color.coral]: "#ee8890" };
const HIGHLIGHTS = HighlightStyle.define(
  oneDarkHighlightStyle.specs.map((spec) => ({
    ...spec,
    ...(spec.color in BRIGHTER && { color: BRIGHTER[spec.color] }),
  })),
);

/** @param {HTMLElement} parent @param {string} doc @param {(code: string) => void} onChange */
export function codeEditor(parent, doc, onChange) {
  let isFollowing = false;
  const extensions = [
    basicSetup,
    python(),
    indentUnit.of("    "),
    keymap.of([indentWithTab]),
    lintGutter(),
    EditorView.lineWrapping,
    oneDarkTheme,
    syntaxHighlighting(HIGHLIGHTS),
    EditorView.contentAttributes.of({ "aria-label": "Your bot's code", tabindex: "0" }),
    EditorView.updateListener.of(
      ({ docChanged }) => docChanged && !isFollowing && onChange(read()),
    ),
  ];
  const view = new EditorView({ parent, doc, extensions });
  const read = () => view.state.doc.toString();
  const write = (/** @type {string} */ insert) =>
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
  return {
    read,
    write,
    destroy: () => view.destroy(),

    /** Shows a change that was made elsewhere, and does not report it. @param {string} code */
    follow(code) {
      isFollowing = true;
      if (code !== read()) write(code);
      isFollowing = false;
    },

    /** @param {number | null} number a line's, or null for none @param {string} message */
    blame(number, message = "") {
      if (!number || number > view.state.doc.lines)
        return view.dispatch(setDiagnostics(view.state, []));
      const { from, to } = view.state.doc.line(number);
      view.dispatch(setDiagnostics(view.state, [{ from, to, severity: "error", message }]), {
        selection: { anchor: from },
        scrollIntoView: true,
      });
    },
  };
}

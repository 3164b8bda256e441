// CodeMirror would put its styles into a `<style>` element, which the content security policy forbids.

import { StyleModule } from "style-mod";

const sheet = new CSSStyleSheet();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

// An adopted sheet comes last, so it takes a layer for the page's own rules to win.
StyleModule.mount = (_root, modules) => {
  const rules = [modules].flat().map((module) => module.getRules());
  sheet.replaceSync(`@layer { ${rules.join("\n")} }`);
};

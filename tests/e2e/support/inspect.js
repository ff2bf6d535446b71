// A page on a phone and a desktop, light and dark. SCREENSHOTS names a folder to save them in.

import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import { DESKTOP, PHONE } from "./browser.js";

export async function inspect(page, name) {
  await page.evaluate(axe.source);
  for (const [device, viewport] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
    for (const colorScheme of ["light", "dark"]) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate("axe.run()");
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      assert.deepEqual(
        serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
        `${name}, ${device}, ${colorScheme}`,
      );
      assert.equal(
        await page.evaluate("document.documentElement.scrollWidth"),
        viewport.width,
        `${name} scrolls sideways`,
      );
      if (process.env.SCREENSHOTS) {
        await page.screenshot({
          path: join(process.env.SCREENSHOTS, `${name}-${device}-${colorScheme}.png`),
          fullPage: true,
        });
      }
    }
  }
}

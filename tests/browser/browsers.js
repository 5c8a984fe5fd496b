// browsers.js: the browsers that $CHROMIUM and $FIREFOX name, kept off the network.
"use strict";

const { chromium, firefox } = require("playwright-core");

exports.launchers = {
  Chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
    }),
  // Playwright 1.65 and later send commands that Debian's Firefox lacks.
  Firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX }),
};

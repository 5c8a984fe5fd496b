// chromium.js: the browser that $CHROMIUM names, kept off the network.
"use strict";

const { chromium } = require("playwright-core");

exports.launchChromium = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });

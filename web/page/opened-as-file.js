// A page that is opened as a file may load no module, so page.js cannot say this itself.
if (location.protocol === "file:") {
  document.getElementById("note").textContent =
    "Browsers load WebAssembly only from a web server. In this folder, run " +
    "“python3 -m http.server --bind 127.0.0.1” and open http://127.0.0.1:8000.";
}

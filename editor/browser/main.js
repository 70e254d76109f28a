// The editor's page, with a worker in place of the server.
import "./page/install.js";
import "../web/main.js";

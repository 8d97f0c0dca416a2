import { Board } from "./board.js";

new Board(document.querySelector(".map-board"));

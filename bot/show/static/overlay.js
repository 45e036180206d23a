import { follow } from "./stage.js";

follow();

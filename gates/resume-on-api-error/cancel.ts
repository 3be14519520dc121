export { cancelWait as default } from "./wait.ts";

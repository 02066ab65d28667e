// A button that copies the command beside it.
import { button } from "dom";

export function addCopyButton(command) {
  const code = command.querySelector("code");
  const copy = button("Copy", async () => {
    // The text is selected too, so that it can be copied by hand where the browser refuses.
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(code.textContent);
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy"), 2000);
  });
  command.append(copy);
  return command;
}

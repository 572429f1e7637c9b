// An army's grid: moving between cells, pasting a block, adding rows and reordering them.
if (document.getElementById("grid")) {
  const form = document.getElementById("grid");
  const body = form.querySelector("tbody");
  const rows = () => [...body.querySelectorAll("[data-row]")];
  const cellsOf = (row) => [...row.querySelectorAll("td:not(.pick) input")];
  const columns = cellsOf(rows()[0]).map((cell) => cell.name.split("-")[0]);
  const ticks = () => [...body.querySelectorAll(".pick input")];
  const isBlank = (row) => cellsOf(row).every((cell) => (cell.type === "checkbox" ? !cell.checked : !cell.value));
  const tell = (box) => box.dispatchEvent(new Event("input", { bubbles: true }));

  function addRow(key) {
    const last = rows().at(-1);
    const row = last.cloneNode(true);
    row.dataset.row = key ?? `new${Number(last.dataset.row.slice(3)) + 1}`;
    for (const cell of cellsOf(row)) {
      cell.name = `${cell.name.split("-")[0]}-${row.dataset.row}`;
      cell.classList.remove("changed");
      if (cell.type === "checkbox") cell.checked = false;
      else cell.value = "";
    }
    body.append(row);
    return row;
  }

  function mark(cell) {
    const changed = cell.type === "checkbox" ? cell.checked !== cell.defaultChecked : cell.value !== cell.defaultValue;
    cell.classList.toggle("changed", changed);
  }

  function showActions() {
    const wanted = Boolean(form.elements.to?.value) || ticks().some((tick) => tick.checked);
    form.querySelector(".for-ticked")?.classList.toggle("wanted", wanted);
  }

  // A row's note or complaint stays under it.
  function arrange(keys) {
    const end = body.querySelector("[data-row^=new]");
    for (const row of keys.map((key) => body.querySelector(`[data-row="${CSS.escape(key)}"]`)).filter(Boolean)) {
      const next = row.nextElementSibling;
      end.before(row, ...(next.matches(".remark") ? [next] : []));
    }
  }

  // After a refusal, or when drafts.js has put back what was typed.
  function catchUp() {
    for (const standIn of form.querySelectorAll("[data-stand-in][name*='-new']")) {
      const { name, value } = standIn;
      if (!columns.includes(name.split("-")[0])) continue;
      standIn.remove();
      if (!form.elements[name]) addRow(name.split("-")[1]);
      Object.assign(form.elements[name], { value, checked: true });
    }
    if (!isBlank(rows().at(-1))) addRow();
    if (form.elements.order.value) arrange(form.elements.order.value.split(" "));
    rows().flatMap(cellsOf).forEach(mark);
    showActions();
  }

  form.addEventListener("input", ({ target }) => {
    if (target === form) return catchUp();
    if (target.matches("[data-all]")) ticks().forEach((tick) => (tick.checked = target.checked));
    if (target.matches("[data-all], .pick input, [name=to]")) return showActions();
    if (!body.contains(target)) return;
    mark(target);
    if (!isBlank(rows().at(-1))) addRow();
  });

  // As in a spreadsheet, typing replaces what a cell holds.
  body.addEventListener("focusin", ({ target }) => target.type === "text" && target.select());

  body.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const row = target.closest("[data-row]");
    const [cells, all] = [cellsOf(row), rows()];
    const [across, down] = [cells.indexOf(target), all.indexOf(row)];
    if (across < 0 || event.isComposing || event.altKey) return;
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) return form.requestSubmit();
    const [from, to] = [target.selectionStart ?? 0, target.selectionEnd ?? target.value.length];
    const [atStart, atEnd] = [from === 0 && !event.shiftKey, to === target.value.length && !event.shiftKey];
    const [right, lower] =
      {
        Enter: [0, event.shiftKey ? -1 : 1],
        ArrowDown: [0, 1],
        ArrowUp: [0, -1],
        ArrowLeft: atStart && [-1, 0],
        ArrowRight: atEnd && [1, 0],
      }[key] || [];
    if (right === undefined) return;
    event.preventDefault();
    const next = all[down + lower] && cellsOf(all[down + lower])[across + right];
    (next ?? (key === "Enter" && lower > 0 ? form.querySelector(".primary") : target)).focus();
  });

  body.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "");
    let row = event.target.closest("[data-row]");
    const across = cellsOf(row).indexOf(event.target);
    if (across < 0 || !/[\t\n]/.test(text)) return;
    event.preventDefault();
    const all = rows();
    let down = all.indexOf(row);
    const leftOut = [];
    for (const line of cellsIn(text)) {
      row = all[down++] ?? addRow();
      const cells = cellsOf(row).slice(across);
      leftOut.push(...line.filter((words, index) => !pasteInto(cells[index], words) && words));
    }
    const notice = document.getElementById("not-pasted");
    notice.hidden = !leftOut.length;
    const named = leftOut.slice(0, 5).map((words) => `“${words.slice(0, 60)}”`);
    notice.firstElementChild.textContent = named.join(", ") + (leftOut.length > 5 ? ` and ${leftOut.length - 5} more` : "");
    tell(event.target);
  });

  // Whether it could take them. A tick takes the words for yes and no that an import does.
  function pasteInto(cell, words) {
    if (!cell) return false;
    if (cell.type !== "checkbox") cell.value = words;
    else if (form.dataset.yes.split(" ").includes(words.toLowerCase())) cell.checked = true;
    else if (["", "-", ...form.dataset.no.split(" ")].includes(words.toLowerCase())) cell.checked = false;
    else return false;
    mark(cell);
    return true;
  }

  // A sheet puts quotation marks round a cell that has a line break in it.
  function cellsIn(text) {
    const flat = text.replace(/(^|[\t\n])"((?:[^"]|"")*\n(?:[^"]|"")*)"(?=[\t\r\n]|$)/g,
      (_, before, inner) => before + inner.replace(/\s+/g, " ").replaceAll('""', '"'));
    return flat.split(/\r?\n/).map((line) => line.split("\t").map((cell) => cell.trim()));
  }

  // Reordering waits for Save, like any other change.
  form.addEventListener("click", (event) => {
    if (!event.target.matches("[value=up], [value=down]")) return;
    event.preventDefault();
    const turned = (list) => (event.target.value === "up" ? list : list.reverse());
    const order = turned(ticks());
    for (let index = 1; index < order.length; index++) {
      if (order[index].checked && !order[index - 1].checked) order.splice(index - 1, 2, order[index], order[index - 1]);
    }
    const keys = turned(order).map((tick) => tick.closest("[data-row]").dataset.row);
    arrange(keys);
    form.elements.order.value = keys.join(" ");
    tell(form.elements.order);
  });

  catchUp();
}

"use strict";
const fields = {{ fields | tojson }};
const classes = {{ classes | tojson }};
const totalNames = {{ total_names | tojson }};
const risks = {{ risks | tojson }};
const lines = [
{% for line in lines %}
  row => {{ line }},
{% endfor %}
];
const decide = {{ decide }};

const form = document.getElementById("case");
const inputs = [...form.querySelectorAll("input, select")];
const part = id => document.getElementById(id);
const written = number => String(Number(number.toPrecision(12))).replace("-", "−");
const ownMark = new Intl.NumberFormat(navigator.language).format(0.5).includes(",") ? "," : ".";

// Only at an end, and apart from the number if it has digits of its own, as 10^9/L does.
function withoutUnit(text, declared) {
  const unit = declared.normalize("NFKC");
  if (text.endsWith(/^[\d.,]/.test(unit) ? ` ${unit}` : unit)) return text.slice(0, -unit.length).trim();
  return /^\p{Sc}$/u.test(unit) || unit === "%" ? text.replace(unit, "").trim() : text;
}

// The fields take any text, since a field of the type "number" drops keys in silence: 45,5 is 455.
// A reading has the value, which is null if it is missing, or else the fault.
function readNumber(field, typed) {
  if (!typed.trim()) return {value: null};
  const text = field.units.reduce(withoutUnit, typed.normalize("NFKC").trim()).replace("−", "-");
  if (!/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text)) {
    return {fault: "Type one number, with no thousands mark, or leave it empty."};
  }
  if (/^[-+]?[1-9]\d{0,2}[.,]\d{3}$/.test(text) && !text.includes(ownMark)) {
    return {fault: `Type ${text.replace(/[.,]/, "")} or ${text.replace(/[.,]/, ownMark)}.`};
  }
  const value = Number(text.replace(",", "."));
  const [low, high] = field.missing_range ?? [1, 0];
  if (field.missing.includes(value) || (low <= value && value <= high)) return {value: null};
  if (Math.abs(value) > 1e100) return {fault: "This number is too large."};
  // As in predict, a widened 32-bit float stands for the number that it was stored for.
  const short = Number(value.toPrecision({{ single_digits }}));
  const widened = Math.fround(short) === value && value % 1 && Math.abs(value) >= {{ smallest_single }};
  return {value: field.unwidened && widened ? short : value};
}

function isOutside({range, codes}, value) {
  return Boolean(range) && value != null && !codes.includes(value) && (value < range[0] || value > range[1]);
}

function read(field, input) {
  return field.choices ? {value: field.choices[input.selectedIndex]} : readNumber(field, input.value);
}

// Each name is set apart, so that one that reads from right to left moves no number.
function showTotals(total) {
  part("score").replaceChildren(...[total ?? []].flat().flatMap((each, i) => {
    const name = Object.assign(document.createElement("bdi"), {textContent: totalNames[i]});
    return [i ? ", " : "", name, `: ${written(each)}`];
  }));
}

function showRisk(total, lit) {
  const tier = total === null ? null : risks.starts.filter(start => total >= start).length + 1;
  const estimate = risks.estimates[total];
  part("risk").textContent = tier === null ? "" : `Tier ${tier}, whose average risk is ${risks.ranges[tier - 1]}.`
    + (estimate ? ` The estimate for this total, which is not certified, is ${estimate}.` : "");
  for (const line of document.querySelectorAll("[data-tier]")) {
    line.classList.toggle("holds", lit && Number(line.dataset.tier) === tier);
  }
}

function update() {
  const readings = fields.map((field, i) => read(field, inputs[i]));
  const outside = fields.map((field, i) => isOutside(field, readings[i].value));
  readings.forEach(({fault}, i) => {
    inputs[i].setCustomValidity(fault ?? "");
    inputs[i].setAttribute("aria-invalid", Boolean(fault));
    inputs[i].classList.toggle("outside", outside[i]);
    inputs[i].nextElementSibling.textContent = fault ?? (outside[i] ? `Outside ${fields[i].range_words}. Check the unit.` : "");
  });
  const unreadable = readings.some(({fault}) => fault);
  const row = new Map(fields.map((field, i) => [field.column, readings[i].value ?? null]));
  const blank = inputs.every(input => !input.value);
  const missing = [...row.values()].filter(value => value === null).length;
  const {value: label, total} = decide(row);
  part("answer").textContent = unreadable ? "?" : classes[label];
  part("answer").className = unreadable ? "answer" : `answer class-${label % 8}`;
  showTotals(unreadable ? null : total);
  if (risks) showRisk(unreadable ? null : total, !blank);
  part("case-note").textContent = unreadable ? "There is no answer until each marked value is a number."
    : outside.includes(true) ? "A marked value is outside its range, so do not rely on this answer."
    : blank ? "Nothing is filled in, so this is the answer when every value is missing."
    : missing ? `${missing} of ${row.size} values ${missing > 1 ? "count" : "counts"} as missing.` : "";
  form.classList.toggle("blank", blank);
  for (const element of document.querySelectorAll("[data-line]")) {
    const holds = !blank && !unreadable && lines[element.dataset.line](row);
    // A code's line follows the bands of its column, and takes their place.
    if (holds) for (const band of element.closest("tbody")?.rows ?? []) band.classList.remove("holds");
    element.classList.toggle("holds", holds);
  }
}

form.addEventListener("input", update);
part("clear").addEventListener("click", () => {
  for (const input of inputs) input.value = "";
  update();
});
form.hidden = false;
update();

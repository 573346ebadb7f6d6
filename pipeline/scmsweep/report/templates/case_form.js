"use strict";
const fields = {{ fields | tojson }};
const classes = {{ classes | tojson }};
const scoredClasses = {{ scored_classes | tojson }};
const lines = [
{% for line in lines %}
  row => {{ line }},
{% endfor %}
];
{{ decide }}

const form = document.getElementById("case");
const inputs = [...form.querySelectorAll("input, select")];
const show = (id, text) => { document.getElementById(id).textContent = text; };
const written = number => String(Number(number.toPrecision(12))).replace("-", "−");

function valueOf(field, input) {
  if (field.choices) return field.choices[input.selectedIndex];
  const number = input.valueAsNumber;
  return Number.isNaN(number) || field.missing.includes(number) ? null : number;
}

function scoreText(score) {
  if (score === null) return "";
  if (!Array.isArray(score)) return `${form.dataset.score}: ${written(score)}`;
  return score.map((total, code) => `${scoredClasses[code]}: ${written(total)}`).join(", ");
}

function update() {
  const row = new Map(fields.map((field, i) => [field.column, valueOf(field, inputs[i])]));
  const unreadable = inputs.some(input => input.validity.badInput);
  const blank = inputs.every(input => input.tagName === "SELECT" ? !input.selectedIndex : !input.value);
  const missing = [...row.values()].filter(value => value === null).length;
  const {label, score} = decide(row);
  show("answer", unreadable ? "?" : classes[label]);
  document.getElementById("answer").className = unreadable ? "answer" : `answer class-${label % 8}`;
  show("score", unreadable ? "" : scoreText(score));
  show("case-note", unreadable ? "A marked value is not a number."
    : blank ? "Nothing is filled in, so this is the answer when every value is missing."
    : missing ? `${missing} of ${row.size} values ${missing > 1 ? "count" : "counts"} as missing.` : "");
  form.classList.toggle("blank", blank && !unreadable);
  for (const element of document.querySelectorAll("[data-line]")) {
    element.classList.toggle("holds", !blank && !unreadable && lines[element.dataset.line](row));
  }
}

form.addEventListener("input", update);
form.addEventListener("reset", () => setTimeout(update));
form.addEventListener("submit", event => event.preventDefault());
form.hidden = false;
update();

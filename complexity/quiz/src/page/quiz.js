// @ts-check
// Checks each pick, and keeps the score. A class is known by its rank in the order of growth.
// The picks are kept in the browser, and made again when the page is next opened.

const questions = [...document.querySelectorAll("section")];
const score = /** @type {HTMLElement} */ (document.getElementById("score"));
const again = /** @type {HTMLElement} */ (document.getElementById("again"));

/** Browsers may give all local files one store, so a quiz is known there by its questions. */
const storeKey = `labs quiz ${questions.map((question) => question.querySelector(".code")?.textContent).join("")}`;

/** Every pick so far, in order: the question's place, and the class. */
const picks = /** @type {[number, string][]} */ ([]);

/** For each question that has been tried, whether the first pick was right. */
const firstPicks = /** @type {Map<HTMLElement, boolean>} */ (new Map());

/**
 * @param {HTMLElement} question
 * @param {HTMLButtonElement} button
 */
function pick(question, button) {
  const reply = /** @type {HTMLElement} */ (question.querySelector(".reply"));
  const working = /** @type {HTMLElement} */ (question.querySelector("details"));
  const gap = Number(question.dataset.key) - Number(button.value);
  const isRight = gap === 0;

  button.className = isRight ? "right" : "wrong";
  reply.className = `reply ${button.className}`;
  // A class with m in it grows neither faster nor more slowly than some others.
  const hint = button.hasAttribute("data-ordered") ? `grows ${gap > 0 ? "faster" : "more slowly"} than` : "is not";
  reply.textContent = isRight
    ? `Right: it is ${button.textContent}.`
    : `No: it ${hint} ${button.textContent}. Try again.`;
  working.hidden = false;
  picks.push([questions.indexOf(question), button.value]);
  if (!firstPicks.has(question)) firstPicks.set(question, isRight);
  showScore();
}

function showScore() {
  const right = [...firstPicks.values()].filter(Boolean).length;
  const tried = `${firstPicks.size} of ${questions.length} tried`;
  score.textContent = `${tried}, ${right} right the first time`;
  again.hidden = firstPicks.size === 0;
}

function save() {
  try {
    if (picks.length > 0) localStorage.setItem(storeKey, JSON.stringify(picks));
    else localStorage.removeItem(storeKey);
  } catch {
    score.textContent += ". This browser does not keep your answers.";
  }
}

function restore() {
  try {
    for (const [place, value] of JSON.parse(localStorage.getItem(storeKey) ?? "[]")) {
      const button = [...questions[place].querySelectorAll("button")].find((each) => each.value === value);
      if (button) pick(questions[place], button);
    }
  } catch {
    // The store is off or damaged, and the quiz works without it.
  }
}

for (const question of questions) {
  for (const button of question.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      pick(question, button);
      save();
    });
  }
}
again.addEventListener("click", () => {
  picks.length = 0;
  save();
  location.reload();
});
showScore();
restore();

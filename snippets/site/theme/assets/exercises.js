// @ts-check
// Marks the exercises. Keys and feedback are in the page, computed when it was built.
{
  /**
   * Every number that a piece of text could mean: "1,250" is 1250 or 1.25.
   * @param {string} typed
   * @returns {number[]}
   */
  const readings = (typed) => {
    const text = typed.trim().replace(/[−–]/g, "-");
    const ratio = text.split("/");
    if (ratio.length === 2) {
      const [top, bottom] = ratio.map((side) => readings(side)[0]);
      return [top / bottom].filter(Number.isFinite);
    }
    if (text.endsWith("%")) return readings(text.slice(0, -1)).map((value) => value / 100);
    const found = [];
    if (/^[+-]?[1-9]\d{0,2}([,\s]\d{3})+(\.\d*)?$/.test(text)) found.push(text.replace(/[,\s]/g, ""));
    if (/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text)) found.push(text.replace(",", "."));
    return found.map(Number).filter(Number.isFinite);
  };

  /**
   * The number alone, from an answer such as "- .5" or "about 1.69 times as likely".
   * @type {(typed: string, question: string) => string}
   */
  const bare = (typed, question) => {
    const harmless = new Set(`${question} x times as more likely`.toLowerCase().match(/\p{L}+/gu));
    for (const word of ["hundred", "thousand", "million", "billion", "half", "k", "m", "e"]) harmless.delete(word);
    return typed
      .toLowerCase()
      .replace(/^\s*(about|roughly|approx\w*\.?|~)/, "")
      .replace(/^\s*([-−–—]|minus|negative)\s*/, "-")
      .replace(/per ?cent/, "%")
      .replace(/(?<=[\d%])[\p{L}\s×.]+$/u, (rest) => (rest.match(/\p{L}+/gu) ?? []).every((word) => harmless.has(word)) ? "" : rest);
  };

  /**
   * Whether what stands before an = denies the answer or offers another, as in ".39 or π = .28".
   * @param {string} side
   */
  const hedges = (side) => {
    const text = side.toLowerCase().replace(/\([^()]*\)/g, "");
    return /[≠<>≤≥]|[!/]$|\bnot\b|n['’]t\b/.test(text) || /\d.*([,;]\s*\p{L}|\b(or|and)\b)/u.test(text);
  };

  /** @type {(value: number, answer: HTMLElement) => boolean} */
  const counts = (value, { dataset }) => Number(dataset.low) <= value && value <= Number(dataset.high);

  /**
   * The prepared answer that the reader gave, or else a sentence.
   * @type {(form: HTMLFormElement, answers: HTMLElement[]) => HTMLElement | [string, string]}
   */
  const mark = (form, answers) => {
    const input = given(form);
    if (!input) return ["none", "Choose an answer first."];
    if (input.type === "radio") return answers[Number(input.value)];
    const [key] = answers.filter((answer) => answer.dataset.verdict === "right");
    const question = document.getElementById(`${form.id}-question`)?.textContent ?? "";
    // In "ℓ(π = .2) = -6.39" or "7 / 25 = .28", the last side is the answer.
    const sides = input.value.split(/[=≈](?![^()]*\))/);
    const numbers = sides.map((side) => {
      const text = bare(side, question);
      // Where per cent is asked for, the sign goes without saying.
      return [...readings(text), ...(key.dataset.shown?.endsWith("%") && !text.includes("%") ? readings(`${text}%`) : [])];
    });
    const values = numbers[numbers.length - 1];
    if (!values.length || sides.slice(0, -1).some(hedges)) return ["none", "Enter a number, such as .25, 25% or 1/4."];
    const match = [key, ...answers].find((answer) => values.some((value) => counts(value, answer)));
    if (match === key && numbers.some((side) => side.length && !side.some((value) => counts(value, key))))
      return ["none", "The two sides of your = differ. Enter the one that you mean."];
    if (match) return match;
    const right = Number(key.dataset.number);
    const reach = Math.min(6 * 10 ** -Number(key.dataset.places), Math.abs(right) / 20);
    const isClose = values.some((value) => Math.abs(value - right) <= reach);
    return isClose
      ? ["wrong", "You are close. Check your rounding, and give the places asked for."]
      : ["wrong", "Try again, or open the worked solution."];
  };

  /** @type {(form: HTMLFormElement) => HTMLInputElement | null} */
  const given = (form) => form.querySelector(".entry input, .choice input:checked");

  /** A choice is kept by its words, which still mean the same if the options are reordered.
   * @type {(input: HTMLInputElement | null) => string} */
  const wording = (input) => (input?.type === "radio" ? input.parentElement?.textContent : input?.value) ?? "";

  for (const form of document.forms) {
    const feedback = form.querySelector(".feedback");
    const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll(".entry input, .choice input"));
    if (!form.matches(".exercise") || !feedback || !inputs.length) continue;
    const keep = (isChecked = false, done = false) => {
      const answer = wording(given(form));
      work.set(form.id, answer ? { answer, isChecked, done } : undefined);
    };
    const check = () => {
      const outcome = mark(form, [.../** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll("[data-verdict]"))]);
      const [verdict, ...reason] = Array.isArray(outcome)
        ? outcome
        : [outcome.dataset.verdict ?? "", ...outcome.cloneNode(true).childNodes];
      const word = document.createElement("strong");
      word.textContent = { right: "Right. ", wrong: "Not quite. " }[String(verdict)] ?? "";
      feedback.className = `feedback ${verdict}`;
      feedback.replaceChildren(word, ...reason);
      keep(true, verdict === "right");
    };
    form.addEventListener("input", () => {
      feedback.replaceChildren();
      keep();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      check();
    });

    // Only the store refills the form, or an answer could come back without its verdict.
    form.autocomplete = "off";
    const kept = work.get(form.id);
    for (const input of inputs) {
      if (input.type === "radio") input.checked = wording(input) === kept?.answer;
      else input.value = kept?.answer ?? "";
    }
    // It is marked afresh, since the key may have changed.
    if (kept?.isChecked && given(form)) check();
    else if (kept?.done) work.set(form.id, { ...kept, done: false });
  }
}

// Turns alternate, and the last is the user's.
export const EXAMPLES = {
  "Follow-up": [
    "What is the Shard?",
    "A skyscraper in London, designed by Renzo Piano and opened in 2013.",
    "Um, how tall is it?",
  ],
  Ellipsis: ["What is the population of Peru?", "About 34 million.", "And Chile?"],
  Correction: ["Book a table for six, I mean eight."],
  Dictation: ["um can you uh send the the report to Priya"],
  "New subject": ["What is the Shard?", "A skyscraper in London.", "Is it raining in Oslo?"],
};

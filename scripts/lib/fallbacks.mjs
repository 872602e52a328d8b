// Tries several ways to get a program, and explains them all in one message if none works.

/**
 * `ways` maps a description to a function that returns the program or throws its reason.
 * `advice` tells the user what to install.
 */
export async function firstThatWorks(what, ways, advice) {
  const reasons = [];
  for (const [way, attempt] of Object.entries(ways)) {
    try {
      return await attempt();
    } catch (error) {
      reasons.push(`  - ${way}: ${error.message}`);
    }
  }
  throw new Error([`Could not get ${what}.`, ...reasons, advice].join('\n'));
}

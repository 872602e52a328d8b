// The extension's page in the editor and the Marketplace, made from the README.

const FOR_CONTRIBUTORS = /^## Run it from source$/m;
const RELATIVE_PICTURE = /!\[[^\]]*\]\((?!https:)[^)]*\)/;
const RELATIVE_LINK = /\[([^\]]*)\]\((?![a-z]+:|#)[^)]*\)/g;

/**
 * That page can reach a file of the project only through the manifest's `repository`, from which vsce
 * makes addresses. Without one, pictures are left out and links become text, so that none is broken.
 */
export function listingOf(readme, { repository }) {
  const [forUsers] = readme.split(FOR_CONTRIBUTORS);
  if (repository) return forUsers;
  return forUsers
    .split('\n\n')
    .filter((paragraph) => !RELATIVE_PICTURE.test(paragraph))
    .join('\n\n')
    .replace(RELATIVE_LINK, '$1');
}

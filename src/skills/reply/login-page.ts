const LOGIN_ADDRESS =
  /(?<![a-z])(log[-_]?[io]n|sign[-_]?in|sso|saml2?|o?auth[02]?|authori[sz]e|sessions?\/new)(?![a-z])/i;
const LOGIN_PAGE = /type\s*=\s*["']?password|<(title|h1)[^<>]*>[^<]*(log ?in|sign ?in|登录)/i;

export function isLoginAddress(address: string): boolean {
  return LOGIN_ADDRESS.test(address.replace(/\?.*/, ""));
}

export function isLoginPage(html: string): boolean {
  return LOGIN_PAGE.test(html);
}

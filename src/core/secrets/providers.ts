/** The keys and tokens that their providers mark, so that they are known wherever they stand. */

/** The kind, and the formats that it has. Each is also required to look random. */
export const MARKED_FORMATS: [kind: string, ...formats: RegExp[]][] = [
  ['a Supabase key', /sb_secret_[\w-]{20,}/, /sbp_(?:v0_|oauth_)?[a-f\d]{40,}/],
  ['an Amazon Bedrock key', /ABSK[A-Za-z\d+/=]{60,}/, /bedrock-api-key-[A-Za-z\d+/=]{28,}/],
  ['an Azure secret', /[\w~.]{3}\dQ~[\w~.-]{31,}/],
  ['a GitLab token', /gl(?:cbt|ffct|ft|imt|agent|oas|soat)-[\w.-]{20,}/, /GR1348941[\w-]{20,}/],
  ['a 1Password secret', /ops_eyJ[\w+/=-]{100,}/, /A3(?:-[A-Z\d]{5,11}){5,6}/],
  ['an Atlassian token', /AT[AC]TT3[\w=-]{100,}/],
  ['a Grafana token', /gl(?:c|sa)_[\w+/=]{32,}/, /eyJrIjoi[A-Za-z\d=]{60,}/],
  ['a Sentry token', /sntry[su]_[\w+/=]{60,}/],
  ['a Discord token', /[MNO][A-Za-z\d]{23,27}\.[\w-]{6}\.[\w-]{27,}/],
  ['a Mapbox token', /sk\.eyJ[\w-]{40,2000}\.[\w-]{20,}/],
  ['a Terraform token', /\b[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}/],
  [
    'an API key',
    // Clouds and hosting
    /LTAI[A-Za-z\d]{16,20}\b/,
    /(?:HRKU-|fo1_|sha256~|tk-us-|nfp_|dp\.(?:pt|st|sa|ct)\.|pscale_(?:tkn|oauth|pw)_)[\w.=-]{32,}/,
    /fm(?:1[ar]|2)_[\w+/=]{100,}/,
    /v1\.0-[a-f\d]{24}-[a-f\d]{100,}/,
    /(?:dapi|pul-)[a-f\d]{32,}(?:-\d)?/,
    /tskey-[a-z]{3,8}-[\w-]{24,}/,
    // Registries and developers' tools
    /(?:AKCp|cmVmd|CLOJARS_|rubygems_|rdme_|lin_api_|ntn_|pnu_|api_org_|p8e-|ico-)[A-Za-z\d]{32,}/,
    /(?:PMAK-|sgp_|figd_|lsv2_(?:pt|sk)_|pcsk_|nvapi-|tvly-|s-s4t2(?:ud|af)-|fio-u-)[\w=-]{32,}/,
    /NR(?:AK|II)-[\w-]{27,}/,
    /sq[uap]_[a-f\d]{40}/,
    /API-[A-Z\d]{26,}/,
    /sm_[aps]at_[A-Za-z\d]{16,}/,
    /pat[A-Za-z\d]{14}\.[a-f\d]{64}/,
    /[ps]at\.[\w-]{22}\.\w{24}\.\w{20,}/,
    /dt0c01\.\w{24}\.\w{64}/,
    // Payments, mail and shipping
    /(?:sq0(?:atp|csp)-|xkeysib-|FLWSECK(?:_TEST)?-|(?:duffel|shippo)_(?:live|test)_)[\w=-]{22,}/,
    /(?:EZ[AT]K[A-Za-z\d]{54}|SK[a-f\d]{32}|key-[a-f\d]{32}|\b[a-f\d]{32}-us\d{1,2})\b/,
    /EAA[MC][A-Za-z\d]{100,}(?![\w+/=])/,
  ],
];

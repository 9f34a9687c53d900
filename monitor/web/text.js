// Every text as [English, Chinese]. {name} stands for a value.
const texts = {
  language: ['中文', 'English'],
  'verdict.ok': ['Yes, you can trade on these scores', '可以按当前评分交易'],
  'verdict.caution': ['Trade with care', '可以交易，但需谨慎'],
  'verdict.stop': ['Do not trade on these scores', '请勿按当前评分交易'],
  lost: ['The engine does not answer', '引擎无响应'],
  lostSince: ['Do not trade on what is below: it is {time} old. Trying again.', '以下内容已是 {time}前的数据，请勿据此交易。正在重试。'],
  retrying: ['Trying again.', '正在重试。'],
  locked: ['This engine asks for its token', '此引擎需要访问令牌'],
  wrongToken: ['That token was refused.', '令牌不正确。'],
  token: ['Token', '令牌'], enter: ['Enter', '进入'],
  simulated: ['Simulated market', '模拟行情'], shanghai: ['Shanghai', '北京时间'],
  runLine: ['{signal} · {kind} as of {time} · {stocks} stocks', '{signal} · {kind}，截至 {time} · {stocks} 只股票'],
  'kind.final': ['final', '收盘评分'], 'kind.preview': ['preview', '盘中预估'],

  'phase.trading': ['trading', '交易中'], 'phase.lunch': ['lunch break', '午间休市'], 'phase.before_open': ['before the open', '未开盘'],
  'phase.closed': ['closed', '已收盘'], 'phase.holiday': ['no trading today', '今日休市'], 'phase.unknown': ['no bars today', '今日尚无行情'],

  'problem.starting': ['The engine is loading its history and models.', '引擎正在加载历史数据和模型。'],
  'problem.engine_stuck': ['The engine has done nothing for {time}.', '引擎已停滞 {time}。'],
  'problem.storage_failing': ['The workspace cannot be read or written.', '工作区读写失败。'],
  'problem.feed_stalled': ['The feed has stopped: no minute bars for {time}.', '行情中断：已有 {time}未收到分钟线。'],
  'problem.final_held_back': ['The final of {subject} is held back: only {share} of the stocks have a bar.', '{subject} 的收盘评分暂缓发布：仅 {share} 的股票有日线。'],
  'problem.scoring_failed': ['The last attempt at scoring failed.', '最近一次评分失败。'],
  'problem.run_unreadable': ['The newest run cannot be read from the workspace.', '无法从工作区读取最新一批评分。'],
  'problem.no_scores': ['There are no scores yet.', '尚无评分。'],
  'problem.outdated': ['These scores are of {subject}, {value} days ago.', '评分日期为 {subject}，距今 {value} 天。'],
  'problem.final_late': ['The final of {subject} is late.', '{subject} 的收盘评分已超时。'],
  'problem.final_pending': ['The market has closed, and the final of {subject} has not come yet.', '已收盘，{subject} 的收盘评分尚未发布。'],
  'problem.preview_late': ['The scores are {time} behind the feed.', '评分落后行情 {time}。'],
  'problem.low_coverage': ['Only {share} of the expected stocks have a bar.', '仅 {share} 的应有股票收到行情。'],
  'problem.kafka_failing': ['Kafka cannot be read.', '无法读取 Kafka。'],
  'problem.catching_up': ['The engine has not read the feed to its end.', '引擎尚未追上行情。'],
  'problem.maybe_holiday': ['No bars for {subject}. Without a calendar, that is either a holiday or a dead feed.', '{subject} 没有行情。缺少交易日历，无法区分休市与行情中断。'],
  'problem.sink_behind': ['{subject} is {time} behind, so its readers have older scores.', '{subject} 落后 {time}，下游读到的是旧评分。'],
  'problem.targets_blocked': ['There are no targets to trade on for {subject}.', '{subject} 没有可用于交易的目标持仓。'],
  'problem.sink_refused': ['{subject} has refused runs for good: {value}.', '{subject} 永久拒收了 {value} 批评分。'],
  'problem.model_dropped': ['A model is left out of the vote.', '有模型未参与投票。'],
  'problem.degraded': ['Incomplete input: {reason}.', '输入不完整：{reason}。'],
  'problem.ic_decayed': ['The vote’s mean IC has fallen to {share}.', '加权平均 IC 已降至 {share}。'],
  'problem.model_old': ['Up to {value} days old, and due for training: {subject}.', '模型的训练数据距今最多 {value} 天，应重新训练：{subject}。'],
  'problem.standby': ['This engine stands by. The desk gets its scores from another.', '本引擎为备机，评分由另一引擎发布。'],
  'problem.preview': ['A preview changes until the close.', '盘中预估在收盘前仍会变化。'],
  'problem.drifted': ['The last final was unlike the validation days of {subject}.', '最近收盘数据偏离以下模型的验证期：{subject}。'],
  simulatedDrift: ['Drift is high, since the models were validated on the real market and this one is simulated.', '模型在真实行情上验证，而当前为模拟行情，因此漂移偏高。'],
  'problem.starter_models': ['Starter models, not trained on your data: {subject}.', '内置模型，未用您的数据训练：{subject}。'],
  'problem.no_calendar': ['The calendar has no coming days, so a feed that never starts raises no alert.', '交易日历缺少未来日期，行情全天缺失时不会告警。'],
  'problem.names_failing': ['The stocks’ names cannot be read, so only codes are shown.', '无法读取股票名称，仅显示代码。'],
  'problem.ics_failing': ['The ICs of the stored finals cannot be measured.', '无法根据已存收盘评分计算 IC。'],
  'problem.rejects_failing': ['Refused records cannot be sent to their topic.', '被拒记录无法写入对应主题。'],

  missing_bars: ['promised bars are missing', '应有的行情缺失'], no_amount: ['no amounts', '缺少成交额'],
  no_st_flags: ['no ST flags', '缺少 ST 标记'], no_listing_date: ['no listing dates', '缺少上市日期'],
  from_minute_bars: ['summed from minute bars', '日线由分钟线合成'], short_history: ['too little history for the vote', '投票所需历史不足'],
  broken_history: ['a gap in the history', '历史数据有缺口'], absent_input: ['a feature’s input is absent', '因子输入缺失'],
  stale_series: ['a market series is stale', '市场序列过期'], no_exposures: ['no industry or size', '缺少行业或市值'],

  malformed: ['malformed', '格式错误'], too_large: ['too large', '消息过大'], missing_value: ['missing value', '缺少字段'],
  bad_value: ['bad value', '数值无效'], bad_symbol: ['bad symbol', '代码无效'], not_a_share: ['not an A-share', '非 A 股'],
  bad_date: ['bad date', '日期无效'], future_date: ['future date', '未来日期'], market_closed: ['market closed', '非交易时间'],
  impossible_price: ['impossible price', '价格异常'], wrong_units: ['wrong units', '单位错误'],

  lag: ['Feed lag', '行情延迟'], newestMinute: ['newest minute {time}', '最新分钟线 {time}'], noMinutes: ['no minute bars', '无分钟线'],
  coverage: ['Coverage', '覆盖率'], missing: ['{count} stocks missing', '缺失 {count} 只'],
  meanIC: ['Mean rank IC', '平均 RankIC'], byWeight: ['by the vote’s weights', '按投票权重加权'],
  scoringTime: ['Scoring time', '评分耗时'], lastRun: ['of the last run', '最近一次'],
  backlog: ['Sink backlog', '下游积压'], runsOwed: ['runs not yet sent', '待发送批次'],
  refusals: ['Refused records', '被拒记录'], silence: ['last record {time} ago', '最近记录在 {time}前'], noRecords: ['no record yet', '尚未收到记录'],

  top: ['Top stocks', '评分最高'], bottom: ['Bottom stocks', '评分最低'],
  rank: ['Rank', '排名'], symbol: ['Code', '代码'], name: ['Name', '名称'], score: ['Score', '评分'],
  deviation: ['predicted deviation', '预测标准差'], deviationShort: ['Dev.', '标准差'], allModels: ['all of the signal’s models', '该信号的全部模型'],
  search: ['Search', '查询'], searchHint: ['A stock’s code or name', '股票代码或名称'], noStock: ['Nothing is scored under “{query}”.', '未找到“{query}”的评分。'],
  place: ['rank {rank} of {of}', '排名 {rank} / {of}'], notScored: ['not in the newest run', '不在最新一批评分中'],
  part: ['Part', '贡献'], neutralising: ['neutralising', '中性化'], noFinals: ['No finals yet.', '尚无收盘评分。'],

  models: ['Models', '模型'], model: ['Model', '模型'], weight: ['Weight', '权重'], version: ['Valid from', '生效日'], age: ['Age', '数据距今'],
  days: ['{count} d', '{count} 天'], inputDrift: ['Input drift', '输入漂移'], scoreDrift: ['Score drift', '评分漂移'],
  noReference: ['no reference', '无基准'], awaitsFinal: ['after a final', '待收盘'],
  driftHint: ['Drift is the last final’s distance from the validation days. About 1 is ordinary.', '漂移为最近收盘数据与验证期的距离，1 左右属正常。'],
  correlation: ['Rank correlation of the models', '模型间秩相关'], rollingIC: ['Rank IC, mean of 20 days', 'RankIC（20 日滚动均值）'],
  noICs: ['Fewer than 20 ICs so far. A final gets its IC once its returns are known.', 'IC 尚不足 20 个。收盘评分的 IC 需待其收益实现后计算。'], date: ['Date', '日期'],

  stages: ['Time per stage, last run', '各阶段耗时（最近一次）'], 'stage.read': ['decode', '解码'], 'stage.apply': ['apply', '更新面板'],
  'stage.open_day': ['open the day', '交易日准备'], 'stage.predict': ['predict', '推理'], 'stage.score': ['score', '评分'],
  'stage.store': ['store', '存储'], 'stage.send': ['send', '发送'], 'stage.send_targets': ['send targets', '发送目标持仓'],
  sinks: ['Sinks', '下游'], owed: ['Owed', '待发送'], oldest: ['Oldest', '最久等待'], refused: ['Refused', '拒收'],
  noSinks: ['Runs go only to the workspace.', '评分仅写入工作区。'], records: ['Records since the start', '启动以来的记录'], none: ['None.', '无。'],

  market: ['The market', '市场状态'], noData: ['no data', '无数据'], leftOut: ['left out', '未启用'],
  broad: ['Broad index', '宽基指数'], large_growth: ['Large growth', '大盘成长'], large_value: ['Large value', '大盘价值'],
  small_growth: ['Small growth', '小盘成长'], small_value: ['Small value', '小盘价值'], pe: ['P/E', '市盈率'], turnover: ['Turnover', '换手率'],
  margin: ['Margin buying', '融资买入占比'], vix: ['VIX', '波动率指数'], skew: ['SKEW', '偏度指数'], basis: ['Futures basis', '期指基差'],

  ms: ['{count} ms', '{count} 毫秒'], s: ['{count} s', '{count} 秒'], min: ['{count} min', '{count} 分钟'], h: ['{count} h', '{count} 小时'],
};

export let language = localStorage.getItem('language') ?? (navigator.language.startsWith('zh') ? 'zh' : 'en');

export function switchLanguage() {
  language = language === 'zh' ? 'en' : 'zh';
  localStorage.setItem('language', language);
}

// t returns a text, or its key if the engine has a word that this page lacks.
export function t(key, values = {}) {
  const text = Object.hasOwn(texts, key) ? texts[key][language === 'zh' ? 1 : 0] : key;
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const unknown = '–';
export const fixed = (x, digits = 2) => (x == null ? unknown : x.toFixed(digits));
export const percent = (x, digits = 1) => (x == null ? unknown : `${(100 * x).toFixed(digits)}%`);
export const count = x => x.toLocaleString('en');
// The engine writes market times in Shanghai's zone, so they are cut and never converted.
export const minuteOf = time => time.slice(0, 16).replace('T', ' ');

export function duration(seconds) {
  if (seconds == null) return unknown;
  if (seconds > 0 && seconds < 1) return t('ms', { count: (1000 * seconds).toFixed(seconds < 0.01 ? 1 : 0) });
  if (seconds < 120) return t('s', { count: Number(seconds.toFixed(seconds < 10 ? 1 : 0)) });
  return seconds < 7200 ? t('min', { count: Math.round(seconds / 60) }) : t('h', { count: Math.round(seconds / 3600) });
}

import { byId, el } from './dom.js';
import { showEngine, showFigures } from './engine.js';
import { showMarket } from './market.js';
import { showModels } from './models.js';
import { showStock, showStocks } from './stocks.js';
import { duration, language, switchLanguage, t } from './text.js';
import { banner, showSignals, showVerdict } from './verdict.js';

const pollEvery = 1000, marketEvery = 15000, patience = 5000; // milliseconds

let status, heardAt, failure; // the last status, when it came, and why no later one has
let query = '', stockKey, marketAt = 0;

async function get(path) {
  const token = sessionStorage.getItem('token');
  const response = await fetch(path, { headers: token ? { Authorization: `Bearer ${token}` } : {}, signal: AbortSignal.timeout(patience) });
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.error), { status: response.status });
  return body;
}

function chosenSignal() {
  const named = name => status.signals.find(signal => signal.name === name);
  return named(location.hash.slice(1)) ?? named('alpha10') ?? status.signals[0];
}

function show() {
  const locked = failure?.status === 401;
  // A tab that was asleep has an old status before any request has failed.
  const lost = Boolean(failure) || Date.now() - heardAt > pollEvery + patience;
  byId('login').hidden = !locked;
  document.querySelector('main').hidden = locked || !status;
  document.body.classList.toggle('lost', lost);
  if (locked) return banner('caution', t('locked'), sessionStorage.getItem('token') && el('p', t('wrongToken')));
  if (lost) return banner('stop', t('lost'), el('p', status ? t('lostSince', { time: duration(Math.round((Date.now() - heardAt) / 1000)) }) : t('retrying')));
  if (!status) return;
  const signal = chosenSignal();
  showVerdict(signal, status.simulated);
  showSignals(status.signals, signal);
  showFigures(status, signal);
  showStocks(signal);
  showModels(signal);
  showEngine(status, signal);
  refreshStock(signal);
  refreshMarket();
}

// Until something is searched for, the best stock is shown.
async function refreshStock({ name, run, top }) {
  const q = query || top[0]?.symbol, key = JSON.stringify([name, run?.id, q, language]);
  if (key === stockKey) return;
  stockKey = key;
  if (!q) return showStock(null, '');
  try {
    const stock = await get(`api/stock?${new URLSearchParams({ signal: name, q })}`);
    if (key === stockKey) showStock(stock);
  } catch (error) {
    if (key !== stockKey) return;
    showStock(null, error.status === 404 ? t('noStock', { query: q }) : error.message);
    if (error.status !== 404) stockKey = null;
  }
}

function refreshMarket() {
  if (Date.now() - marketAt < marketEvery) return;
  marketAt = Date.now();
  get('api/market').then(showMarket, error => showMarket([], error.message));
}

async function poll() {
  try {
    [status, heardAt, failure] = [await get('api/status'), Date.now(), null];
  } catch (error) {
    failure = error;
  }
  setTimeout(poll, pollEvery);
  show();
}

function translate() {
  document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en';
  byId('language').textContent = t('language');
  document.querySelectorAll('[data-text]').forEach(node => { node.textContent = t(node.dataset.text); });
  document.querySelectorAll('[data-hint]').forEach(node => { node.placeholder = node.ariaLabel = t(node.dataset.hint); });
  marketAt = 0;
  show();
}

function search(text) {
  query = byId('query').value = text.trim();
  byId('stock-card').scrollIntoView({ block: 'nearest' });
  show();
}

function onSubmit(id, act) {
  byId(id).addEventListener('submit', event => {
    event.preventDefault();
    act();
  });
}

onSubmit('search', () => search(byId('query').value));
onSubmit('login', () => {
  sessionStorage.setItem('token', byId('token').value);
  byId('token').value = '';
  failure = null;
});
byId('language').addEventListener('click', () => {
  switchLanguage();
  translate();
});
document.addEventListener('click', ({ target }) => {
  const { signal, symbol } = target.closest('button')?.dataset ?? {};
  if (signal) location.hash = signal;
  if (symbol) search(symbol);
});
window.addEventListener('hashchange', show);
document.addEventListener('visibilitychange', show);

translate();
poll();

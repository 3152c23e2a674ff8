// Prints what LLVM's libraries know about AMDGPU as JSON lines: one of all features, then one per
// processor, then one per opcode. It only reports; generate.py decides what the facts mean.

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/JSON.h"
#include "llvm/TargetParser/TargetParser.h"

#include <map>

using namespace llvm;

extern "C" void LLVMInitializeAMDGPUTargetInfo();
extern "C" void LLVMInitializeAMDGPUTargetMC();

// llvm-22-dev ships no header for these; only its static archives export them.
namespace llvm {
struct AMDGPUSubtarget {
  // gfx6 is 5, and each later generation one more.
  enum Generation : unsigned;
};
} // namespace llvm

namespace llvm::AMDGPU {
enum class OpName : uint8_t;
enum class FPType { None, FP4, FP8 };
struct ImageFacts {
  int32_t Base;
  bool Store, Atomic, AtomicX2, Sampler, Gather4, ExtraArgs, Gradients, G16, Coordinates, Lod, D16,
      MSAA, BVH, A16, NoReturn, PointSample;
};
OpName getOperandIdxName(uint16_t, int16_t);
int getMCOpcode(uint16_t, unsigned);
const ImageFacts *getMIMGBaseOpcode(unsigned);
bool getMAIIsDGEMM(unsigned);
bool getMAIIsGFX940XDL(unsigned);
bool getWMMAIsXDL(unsigned);
bool getMUBUFIsBufferInv(unsigned);
bool isDPMACCInstruction(unsigned);
FPType getFPDstSelType(unsigned);
std::pair<const OpName *, const OpName *> getVGPRLoweringOperandTables(const MCInstrDesc &);
namespace IsaInfo {
unsigned getMaxWavesPerEU(const MCSubtargetInfo *);
unsigned getEUsPerCU(const MCSubtargetInfo *);
unsigned getLocalMemorySize(const MCSubtargetInfo *);
unsigned getMaxWorkGroupsPerCU(const MCSubtargetInfo *, unsigned);
unsigned getWavefrontSize(const MCSubtargetInfo *);
unsigned getOccupancyWithNumSGPRs(unsigned, unsigned, AMDGPUSubtarget::Generation);
unsigned getTotalNumVGPRs(const MCSubtargetInfo *);
unsigned getVGPRAllocGranule(const MCSubtargetInfo *, unsigned, std::optional<bool>);
} // namespace IsaInfo
} // namespace llvm::AMDGPU

namespace {

constexpr unsigned EncodingFamilies = 13;
constexpr uint64_t ImageFlags = 7 << 20;

struct Backend {
  Triple Name{"amdgcn-amd-amdhsa"};
  std::string Error;
  const Target *Amdgpu = TargetRegistry::lookupTarget(Name, Error);
  const MCInstrInfo *Opcodes = Amdgpu->createMCInstrInfo();
  const MCRegisterInfo *Registers = Amdgpu->createMCRegInfo(Name);
  const MCAsmInfo *Syntax = Amdgpu->createMCAsmInfo(*Registers, Name, MCTargetOptions());
  MCInstPrinter *Printer = Amdgpu->createMCInstPrinter(Name, 0, *Syntax, *Opcodes, *Registers);
  std::map<std::string, const MCSubtargetInfo *> Subtargets;

  const MCSubtargetInfo &subtarget(StringRef Processor, StringRef Features = "") {
    auto &Slot = Subtargets[(Processor + Features).str()];
    if (!Slot)
      Slot = Amdgpu->createMCSubtargetInfo(Name, Processor, Features);
    return *Slot;
  }
};

json::Object describeProcessor(Backend &B, StringRef Name) {
  json::Array Features;
  for (const auto &Feature : B.subtarget(Name).getEnabledProcessorFeatures())
    Features.push_back(Feature.Key);
  json::Object Vgprs;
  for (StringRef Wave : {"32", "64"}) {
    const auto *Sized = &B.subtarget(Name, Wave == "32" ? "+wavefrontsize32,-wavefrontsize64"
                                                        : "+wavefrontsize64,-wavefrontsize32");
    Vgprs[Wave] = json::Array{AMDGPU::IsaInfo::getTotalNumVGPRs(Sized),
                              AMDGPU::IsaInfo::getVGPRAllocGranule(Sized, 0, std::nullopt)};
  }
  json::Array Units, SgprWaves;
  for (StringRef Mode : {"", "+cumode"}) {
    using namespace AMDGPU::IsaInfo;
    const auto *Unit = &B.subtarget(Name, Mode);
    Units.push_back(json::Array{getEUsPerCU(Unit), getLocalMemorySize(Unit),
                                getMaxWorkGroupsPerCU(Unit, 2 * getWavefrontSize(Unit))});
  }
  auto Generation = AMDGPUSubtarget::Generation(AMDGPU::getIsaVersion(Name).Major - 1);
  for (unsigned Sgprs = 0; Sgprs <= 128; ++Sgprs)
    SgprWaves.push_back(AMDGPU::IsaInfo::getOccupancyWithNumSGPRs(
        Sgprs, AMDGPU::IsaInfo::getMaxWavesPerEU(&B.subtarget(Name)), Generation));
  return json::Object{{"processor", Name},
                      {"units", std::move(Units)},
                      {"sgpr_waves", std::move(SgprWaves)},
                      {"canonical", AMDGPU::getArchNameAMDGCN(AMDGPU::parseArchAMDGCN(Name))},
                      {"major", AMDGPU::getIsaVersion(Name).Major},
                      {"features", std::move(Features)},
                      {"vgprs", std::move(Vgprs)},
                      {"max_waves", AMDGPU::IsaInfo::getMaxWavesPerEU(&B.subtarget(Name))}};
}

// A processor that has this machine opcode, going by the encoding family in its name.
StringRef processorFor(StringRef Opcode) {
  const std::pair<StringRef, StringRef> Families[] = {
      {"_gfx1250", "gfx1250"}, {"_gfx12", "gfx1200"}, {"_gfx11", "gfx1100"}, {"_gfx10", "gfx1030"},
      {"_gfx940", "gfx950"},   {"_gfx90a", "gfx90a"}, {"_gfx80", "gfx803"},  {"_gfx9", "gfx900"},
      {"_vi", "gfx900"}};
  for (auto [Family, Processor] : Families)
    if (Opcode.contains(Family))
      return Processor;
  return "gfx700";
}

// The first register of the class in this file that starts at or after `From`.
MCRegister firstFree(const Backend &B, const MCRegisterClass &Class, StringRef File,
                     unsigned From) {
  for (MCRegister Register : Class) {
    StringRef Name = B.Registers->getName(Register);
    unsigned Number;
    if (Name.consume_front(File) && !Name.consumeInteger(10, Number) && Number >= From &&
        !Name.contains("HI16"))
      return Register;
  }
  return {};
}

// Lets the printer spell the opcode with a register of its own in each operand, which shows
// where each operand stands in assembly text.
void addSpecimen(Backend &B, unsigned Opcode, json::Object &Facts) {
  const MCInstrDesc &Desc = B.Opcodes->get(Opcode);
  const MCSubtargetInfo &Subtarget = B.subtarget(processorFor(B.Opcodes->getName(Opcode)));
  unsigned Mode = Subtarget.getHwMode(MCSubtargetInfo::HwMode_RegInfo);
  bool IsExport = B.Opcodes->getName(Opcode).starts_with("EXP");
  std::map<StringRef, unsigned> Next;
  MCInst Specimen;
  Specimen.setOpcode(Opcode);
  json::Array Operands;
  for (auto [Index, Operand] : enumerate(Desc.operands())) {
    int ClassId = B.Opcodes->getOpRegClassID(Operand, Mode);
    int Tie = Desc.getOperandConstraint(Index, MCOI::TIED_TO);
    MCRegister Register;
    std::string Files;
    for (StringRef File : {"VGPR", "AGPR", "SGPR"}) {
      if (ClassId < 0)
        break;
      const MCRegisterClass &Class = B.Registers->getRegClass(ClassId);
      MCRegister Free = firstFree(B, Class, File, Next[File]);
      if (Free)
        Files += toLower(File[0]);
      if (Free && !Register && Tie < 0) {
        Register = Free;
        Next[File] = (B.Registers->getEncodingValue(Free) & 0x3ff) + (Class.getSizeInBits() + 31) / 32;
      }
    }
    if (Tie >= 0 && Specimen.getOperand(Tie).isReg())
      Register = Specimen.getOperand(Tie).getReg();
    // An export prints only the sources that its last operand enables.
    int Immediate = IsExport && Index + 1 == Desc.getNumOperands() ? 15 : 0;
    Specimen.addOperand(Register ? MCOperand::createReg(Register) : MCOperand::createImm(Immediate));
    Operands.push_back(json::Array{Register ? B.Registers->getName(Register) : "", Files});
  }
  std::string Text;
  raw_string_ostream Stream(Text);
  B.Printer->printInst(&Specimen, 0, "", Subtarget, Stream);
  Facts["specimen"] = Text;
  Facts["specimen_operands"] = std::move(Operands);
}

json::Array propertiesOf(unsigned Opcode, const MCInstrDesc &Desc) {
  AMDGPU::ImageFacts Image{};
  if (const auto *Base = Desc.TSFlags & ImageFlags ? AMDGPU::getMIMGBaseOpcode(Opcode) : nullptr)
    Image = *Base;
  const std::pair<StringRef, bool> Properties[] = {
      {"Load", Desc.mayLoad()},
      {"Store", Desc.mayStore()},
      {"Branch", Desc.isBranch()},
      {"IndirectBranch", Desc.isIndirectBranch()},
      {"NoFallthrough", Desc.isBarrier()},
      {"Call", Desc.isCall()},
      {"Return", Desc.isReturn()},
      {"Terminator", Desc.isTerminator()},
      {"Meta", Desc.isMetaInstruction()},
      {"Compare", Desc.isCompare()},
      {"Sampler", Image.Sampler || Image.MSAA},
      {"Bvh", Image.BVH},
      {"PointSample", Image.PointSample},
      {"Dgemm", AMDGPU::getMAIIsDGEMM(Opcode)},
      {"Xdl", AMDGPU::getMAIIsGFX940XDL(Opcode) || AMDGPU::getWMMAIsXDL(Opcode)},
      {"Uncounted", AMDGPU::getMUBUFIsBufferInv(Opcode)},
      {"DoublePrecision", AMDGPU::isDPMACCInstruction(Opcode)},
      {"Fp4Result", AMDGPU::getFPDstSelType(Opcode) == AMDGPU::FPType::FP4},
      {"Fp8Result", AMDGPU::getFPDstSelType(Opcode) == AMDGPU::FPType::FP8}};
  json::Array Held;
  for (auto [Name, Holds] : Properties)
    if (Holds)
      Held.push_back(Name);
  return Held;
}

// The field of s_set_vgpr_msb that applies to the operand of this name, if any.
json::Value bankOf(const MCInstrDesc &Desc, AMDGPU::OpName Name, AMDGPU::OpName Unnamed) {
  auto [First, Second] = AMDGPU::getVGPRLoweringOperandTables(Desc);
  for (const AMDGPU::OpName *Table : {First, Second})
    for (int Field = 0; Table && Name != Unnamed && Field < 4; ++Field)
      if (Table[Field] == Name)
        return Field;
  return nullptr;
}

json::Object describeOpcode(Backend &B, unsigned Opcode) {
  const MCInstrDesc &Desc = B.Opcodes->get(Opcode);
  // Opcode 0 is PHI, whose operand has no name.
  AMDGPU::OpName Unnamed = AMDGPU::getOperandIdxName(0, 0);
  // gfx1250 has neither of these, and its bank tables refuse them.
  bool HasBanks = !(Desc.TSFlags & (1 << 22 | 1 << 23)) &&
                  !B.Opcodes->getName(Opcode).contains("LD_SCALE");
  json::Array Operands, Reads, Writes, Machine;
  for (auto [Index, Operand] : enumerate(Desc.operands())) {
    AMDGPU::OpName Name = AMDGPU::getOperandIdxName(Opcode, Index);
    Operands.push_back(json::Object{{"name", Name == Unnamed ? -1 : int(Name)},
                                    {"register", Operand.RegClass >= 0},
                                    {"type", Operand.OperandType},
                                    {"tie", Desc.getOperandConstraint(Index, MCOI::TIED_TO)},
                                    {"bank", HasBanks ? bankOf(Desc, Name, Unnamed) : nullptr}});
  }
  for (MCPhysReg Register : Desc.implicit_uses())
    Reads.push_back(B.Registers->getName(Register));
  for (MCPhysReg Register : Desc.implicit_defs())
    Writes.push_back(B.Registers->getName(Register));
  for (unsigned Family = 0; Family < EncodingFamilies; ++Family)
    if (int Real = AMDGPU::getMCOpcode(Opcode, Family); Real >= 0 && Real != 0xffff)
      Machine.push_back(B.Opcodes->getName(Real));
  json::Object Latency;
  for (StringRef Processor : {"gfx908", "gfx90a", "gfx942", "gfx950", "gfx1250"}) {
    const MCSubtargetInfo &Subtarget = B.subtarget(Processor);
    const MCSchedClassDesc *Class = Subtarget.getSchedModel().getSchedClassDesc(Desc.SchedClass);
    if (Class->isValid() && !Class->isVariant())
      Latency[Processor] = MCSchedModel::computeInstrLatency(Subtarget, *Class);
  }
  json::Object Facts{{"opcode", B.Opcodes->getName(Opcode)},
                     {"pseudo", Desc.isPseudo()},
                     {"flags", Desc.TSFlags},
                     {"properties", propertiesOf(Opcode, Desc)},
                     {"results", Desc.getNumDefs()},
                     {"size", Desc.getSize()},
                     {"operands", std::move(Operands)},
                     {"reads", std::move(Reads)},
                     {"writes", std::move(Writes)},
                     {"machine", std::move(Machine)},
                     {"latency", std::move(Latency)}};
  if (!Desc.isPseudo())
    addSpecimen(B, Opcode, Facts);
  return Facts;
}

} // namespace

int main() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  Backend B;
  const MCSubtargetInfo &Any = B.subtarget("gfx900");
  json::Array Features;
  for (const auto &Feature : Any.getAllProcessorFeatures())
    Features.push_back(Feature.Key);
  outs() << json::Object{{"all_features", std::move(Features)}} << "\n";
  for (const auto &Processor : Any.getAllProcessorDescriptions())
    outs() << describeProcessor(B, Processor.Key) << "\n";
  for (unsigned Opcode = 0; Opcode < B.Opcodes->getNumOpcodes(); ++Opcode)
    outs() << describeOpcode(B, Opcode) << "\n";
}
